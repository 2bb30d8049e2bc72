package rivertasks

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

// Create stores a task and its job in one transaction.
func (s *Store) Create(ctx context.Context, id string, request []byte, task runtime.StoredTask) error {
	if s.stored.Add(1) > int64(s.opts.MaxTasks) {
		s.stored.Add(-1)
		return &runtime.ProtocolError{
			Code:    runtime.CodeBusy,
			Message: fmt.Sprintf("the server is at its limit of %d stored tasks; try again shortly", s.opts.MaxTasks),
		}
	}
	err := s.inTransaction(ctx, func(tx *sql.Tx) error {
		jobID, err := s.enqueue(ctx, tx, id, priorityNew)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, s.sql(`
			INSERT INTO {schema}mcpgen_task (id, job_id, done, expires_ms, lease_ms, state, request)
			VALUES ($1, $2, $3, $4, {now} + $5, $6, $7)`),
			id, jobID, task.Done, task.Expires.UnixMilli(), s.opts.RescueAfter.Milliseconds(), task.State, request)
		return err
	})
	if err != nil {
		s.stored.Add(-1)
	}
	return err
}

// Get returns a task, or [runtime.ErrNotFound].
func (s *Store) Get(ctx context.Context, id string) (task runtime.StoredTask, err error) {
	err = s.inTurn(ctx, func() error {
		task, _, err = scanTask(s.db.QueryRowContext(ctx, s.sql(`
			SELECT state, expires_ms, done, job_id FROM {schema}mcpgen_task WHERE id = $1 AND expires_ms > $2`),
			id, time.Now().UnixMilli()))
		return err
	})
	return task, err
}

// Update changes a task in one transaction. If that ends the task, it cancels the task's job.
func (s *Store) Update(ctx context.Context, id string, change func(*runtime.StoredTask) error) error {
	var cancelled int64
	err := s.inTransaction(ctx, func(tx *sql.Tx) error {
		// This update changes nothing. It locks the row in both databases, and SQLite has no FOR UPDATE.
		task, jobID, err := scanTask(tx.QueryRowContext(ctx, s.sql(`
			UPDATE {schema}mcpgen_task SET done = done WHERE id = $1 AND expires_ms > $2
			RETURNING state, expires_ms, done, job_id`),
			id, time.Now().UnixMilli()))
		if err != nil {
			return err
		}
		wasDone := task.Done
		if err := change(&task); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, s.sql(`
			UPDATE {schema}mcpgen_task
			SET state = $1, expires_ms = $2, done = $3, request = CASE WHEN $3 THEN NULL ELSE request END
			WHERE id = $4`),
			task.State, task.Expires.UnixMilli(), task.Done, id)
		// A job that ends its own task is about to return anyway.
		if err != nil || wasDone || !task.Done || ctx.Value(jobKey{}) == jobID {
			return err
		}
		cancelled = jobID
		return s.cancelJob(ctx, tx, jobID)
	})
	if err == nil && cancelled != 0 {
		s.cancelIfLocal(cancelled)
	}
	return err
}

func scanTask(row *sql.Row) (task runtime.StoredTask, jobID int64, err error) {
	var expires int64
	err = row.Scan(&task.State, &expires, &task.Done, &jobID)
	if errors.Is(err, sql.ErrNoRows) {
		err = runtime.ErrNotFound
	}
	task.Expires = time.UnixMilli(expires)
	return task, jobID, err
}

// inTurn runs use once the store may take another connection.
func (s *Store) inTurn(ctx context.Context, use func() error) error {
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
		return use()
	case <-ctx.Done():
		return fmt.Errorf("waiting for a connection: %w", ctx.Err())
	}
}

func (s *Store) inTransaction(ctx context.Context, use func(*sql.Tx) error) error {
	return s.inTurn(ctx, func() error {
		tx, err := s.db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // After Commit it does nothing.
		if err := use(tx); err != nil {
			return err
		}
		return tx.Commit()
	})
}
