// Temporaries that lend the driver's C handles to a method of MPI::, and copy back what it changed.
#ifndef MPITAP_TESTS_RANDOM_ADAPTERS_HPP
#define MPITAP_TESTS_RANDOM_ADAPTERS_HPP

#include <algorithm>
#include <vector>

#include "driver.h"

template <class Object, class Handle>
class Lent {
 public:
  Lent(Handle *first, int count) : first_(first), objects_(first, first + count) {}
  ~Lent() { std::copy(objects_.begin(), objects_.end(), first_); }
  Object &one() { return objects_.front(); }
  Object *all() { return objects_.data(); }

 private:
  Handle *first_;
  std::vector<Object> objects_;
};

using Statuses = Lent<MPI::Status, MPI_Status>;
using Requests = Lent<MPI::Request, MPI_Request>;
using PersistentRequests = Lent<MPI::Prequest, MPI_Request>;

#endif
