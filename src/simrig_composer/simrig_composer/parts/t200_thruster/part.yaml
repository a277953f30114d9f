# A T200 thruster's motor and guard, round a propeller at its origin. Only a shape.
