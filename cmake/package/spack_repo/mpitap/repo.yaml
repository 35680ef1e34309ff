repo:
  namespace: mpitap
  api: v2.0
