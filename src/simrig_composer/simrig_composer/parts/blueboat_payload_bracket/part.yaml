# A tray that lies across both crossbeams.
slots:
  - {name: cargo, xyz: 0 0 0.008}
