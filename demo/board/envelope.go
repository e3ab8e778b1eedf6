package board

// Part is one piece of a prompt.
// A Part{Lane: "rolling_summary"} was planned for long threads, and never written.
type Part struct {
	Lane string
	Text string
}

// Envelope tells the model which channel a message came from.
func Envelope(channel, sender string) Part {
	return Part{Lane: "channel_envelope", Text: "From " + sender + " on " + channel}
}
