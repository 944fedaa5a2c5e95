//go:build !windows

package browser

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"
	"syscall"
)

// start runs the browser on a pipe. It opens no port, and exits by itself when this program dies.
func (p *process) start(context.Context) (wire, error) {
	browserIn, out, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer browserIn.Close()
	in, browserOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, out.Close())
	}
	defer browserOut.Close()

	w := &pipe{in: in, out: out, reader: bufio.NewReaderSize(in, 256<<10)}
	p.cmd.Args = append(p.cmd.Args, "--remote-debugging-pipe")
	p.cmd.ExtraFiles = []*os.File{browserIn, browserOut}
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := p.cmd.Start(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (p *process) kill() {
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
}

// pipe carries messages that each end with a zero byte.
type pipe struct {
	in, out *os.File
	reader  *bufio.Reader
}

func (p *pipe) Read() (string, error) {
	message, err := p.reader.ReadString(0)
	return strings.TrimSuffix(message, "\x00"), err
}

func (p *pipe) Write(message []byte) error {
	_, err := p.out.Write(append(message, 0))
	return err
}

func (p *pipe) Close() error {
	return errors.Join(p.out.Close(), p.in.Close())
}
