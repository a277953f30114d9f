# A case of the BlueBoat's full rated load, which stands on its origin. Only a shape.
