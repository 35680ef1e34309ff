# Builds libmpitap.
