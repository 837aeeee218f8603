// Package admin owns the commands that look after a scope: init, capacity, pause,
// resume, recover and prune.
package admin
