// Package inspect owns the commands that answer questions: status, explain and log.
package inspect
