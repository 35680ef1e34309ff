  do while (seconds(cpu) < until)
    look_at = seconds(wall) + until - seconds(cpu)
    do while (seconds(wall) < look_at)
      do turn = 1, 100000
        total = total + 1
      end do
    end do
  end do
