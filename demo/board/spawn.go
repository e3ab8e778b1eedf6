package board

import (
	"os"
	"os/exec"
)

// Spawn starts a worker for one card of the board.
func Spawn(card string) error {
	worker := exec.Command("engine", "board", card)
	worker.Env = append(os.Environ(), "VODOU_STACK=board-worker")
	return worker.Start()
}
