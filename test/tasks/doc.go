// Package tasks tests tasks with the official clients, and on real databases behind nginx.
package tasks
