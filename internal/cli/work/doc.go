// Package work owns the commands that act on items: submit, wait and the transitions.
package work
