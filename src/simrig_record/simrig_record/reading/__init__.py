"""From a bag to what a viewer needs at any moment of it."""
