# A mast, which stands on its origin. Its top is clear of the flag.
slots:
  - {name: masthead, xyz: 0 0 0.6}
