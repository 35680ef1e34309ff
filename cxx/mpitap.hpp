// mpitap's timers for C++. All of mpitap.h is available too.
#ifndef MPITAP_HPP
#define MPITAP_HPP

#include <string>

#include "mpitap.h"

namespace mpitap {

// Runs a timer from its construction to the end of its scope, however that is left:
//
//   mpitap::Scope scope{"dynamics"};
class Scope {
 public:
  // `name` must stay as it is until the scope ends; a literal does.
  explicit Scope(const char *name) noexcept : name_(name) { mpitap_start(name_); }
  explicit Scope(const std::string &name) : copy_(name), name_(copy_.c_str()) {
    mpitap_start(name_);
  }
  Scope(const std::string &name, int level) noexcept : Scope(mpitap_timer(name.c_str(), level)) {}
  explicit Scope(mpitap_timer_id timer) noexcept : timer_(timer), by_handle_(true) {
    mpitap_start_id(timer_);
  }

  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;

  ~Scope() {
    if (by_handle_) {
      mpitap_stop_id(timer_);
    } else {
      mpitap_stop(name_);
    }
  }

 private:
  std::string copy_;
  const char *name_ = nullptr;
  mpitap_timer_id timer_ = 0;
  bool by_handle_ = false;
};

}  // namespace mpitap

#endif
