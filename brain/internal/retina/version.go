package retina

// Version is saved with every brain. Raise it with any change after which old weights would not match as they did,
// such as one to the cells or to a neuron's fields. Saved brains are then taught again from their albums.
const Version = 1
