# The mpitap command.
