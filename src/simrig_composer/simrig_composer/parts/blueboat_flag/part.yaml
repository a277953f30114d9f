# A flag on a staff, which stands on its origin. Only a shape.
