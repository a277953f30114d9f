version: 1
description: A tug tows a cart past pillars, on a route that is checked and then driven.
kind: corridor
defaults:
  world: corridor
