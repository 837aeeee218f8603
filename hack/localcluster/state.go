package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// state is the folder through which the commands and the keeper talk.
type state string

const (
	commandLock = "command.lock" // held by up and down, so that they take turns
	keeperLock  = "keeper.lock"  // held by the keeper; contains its PID
	outcomeFile = "outcome"      // the keeper's answer: empty, or what went wrong
)

func (s state) path(name string) string { return filepath.Join(string(s), name) }

// lock takes a lock that lasts until the file is closed in every process that has it.
func (s state) lock(name string, how int) (*os.File, error) {
	file, err := os.OpenFile(s.path(name), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), how); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// keeper returns the PID of the running keeper, or 0.
func (s state) keeper() (int, error) {
	file, err := s.lock(keeperLock, syscall.LOCK_EX|syscall.LOCK_NB)
	if err == nil {
		return 0, file.Close()
	}
	if !errors.Is(err, syscall.EWOULDBLOCK) {
		return 0, err
	}
	text, err := os.ReadFile(s.path(keeperLock))
	if err != nil {
		return 0, err
	}
	pid, err := strconv.Atoi(string(text))
	if err != nil || pid <= 0 {
		return 0, fmt.Errorf("%s is locked, but names no process", s.path(keeperLock))
	}
	return pid, nil
}

// answer tells the waiting `up` how it went.
func (s state) answer(outcome error) error {
	var text string
	if outcome != nil {
		text = outcome.Error()
	}
	draft := s.path(outcomeFile + ".draft")
	if err := os.WriteFile(draft, []byte(text), 0o600); err != nil {
		return err
	}
	return os.Rename(draft, s.path(outcomeFile))
}
