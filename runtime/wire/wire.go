package wire

// Decoder reads and checks arguments.
type Decoder struct{ data []byte }

// Reset starts on data.
func (d *Decoder) Reset(data []byte) { d.data = data }

// Encoder writes and checks a result.
type Encoder struct{}
