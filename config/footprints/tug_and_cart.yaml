# The corridor scenario's tug, and the cart that is hitched to its centre. models/tug is made from this.
version: 1
padding: 0.0
bodies:
  - {name: tug, rectangle: {length: 0.7, width: 0.5}}
  - {name: cart, rectangle: {length: 1.0, width: 0.8}, hitch: {x: 0.0, drawbar: 1.2}}
