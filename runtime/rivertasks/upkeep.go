package rivertasks

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// River finds a crashed job only by how long it has run, which cannot be both short
// enough to rescue a task soon and long enough for a task that takes hours. So each
// process renews a lease on the tasks that it runs, and rescues those whose lease has lapsed.

// renewalsPerLease is how many renewals in a row may fail before a lease lapses.
const renewalsPerLease = 5

func (s *Store) keepUp(ctx context.Context) {
	// The renewals have a goroutine of their own, so that a long rescue cannot delay them.
	var healthySince time.Time
	tidy := make(chan struct{}, 1)
	defer close(tidy)
	s.upkeep.Go(func() {
		for range tidy {
			s.logFailure(ctx, errors.Join(s.rescue(ctx), s.removeExpired(ctx)))
		}
	})
	for ticks := time.Tick(s.opts.RescueAfter / renewalsPerLease); ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		if err := s.renewLeases(ctx); err != nil {
			s.logFailure(ctx, err)
			healthySince = time.Time{}
			continue
		}
		if healthySince.IsZero() {
			healthySince = time.Now()
		}
		// After an outage of the database every lease has lapsed. The other replicas get time to renew theirs.
		if time.Since(healthySince) > s.opts.RescueAfter/2 && len(tidy) == 0 {
			tidy <- struct{}{}
		}
	}
}

func (s *Store) logFailure(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		s.opts.Logger.Error("the task store's upkeep failed", "error", err)
	}
}

// renewLeases does not wait for a turn, since a busy process is still alive.
func (s *Store) renewLeases(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s.opts.RescueAfter/2)
	defer cancel()
	jobIDs := []string{"0"} // No job has this id. It keeps the list from being empty.
	s.mu.Lock()
	for id := range s.running {
		jobIDs = append(jobIDs, strconv.FormatInt(id, 10))
	}
	s.mu.Unlock()
	_, err := s.db.ExecContext(ctx, s.sql(`
		UPDATE {schema}mcpgen_task SET lease_ms = {now} + $1 WHERE NOT done AND job_id IN (`+strings.Join(jobIDs, ",")+`)`),
		s.opts.RescueAfter.Milliseconds())
	return err
}

// rescue gives a new job to each task whose lease has lapsed, unless its job is just waiting in the queue.
func (s *Store) rescue(ctx context.Context) error {
	jobs, err := s.abandonedJobs(ctx)
	if err != nil {
		return fmt.Errorf("finding abandoned tasks: %w", err)
	}
	rescued := 0
	for taskID, jobID := range jobs {
		err := s.inTransaction(ctx, func(tx *sql.Tx) error { return s.replaceJob(ctx, tx, taskID, jobID) })
		switch {
		case err == nil:
			rescued++
		case !errors.Is(err, sql.ErrNoRows):
			return fmt.Errorf("rescuing a task: %w", err)
		}
	}
	if rescued > 0 {
		s.opts.Logger.Warn("took over the tasks of a server that stopped reporting", "tasks", rescued)
	}
	return nil
}

// abandonedJobs returns the ids of jobs by the ids of their tasks.
func (s *Store) abandonedJobs(ctx context.Context) (map[string]int64, error) {
	rows, err := s.db.QueryContext(ctx, s.sql(`
		SELECT task.id, task.job_id
		FROM {schema}mcpgen_task task LEFT JOIN {schema}river_job job ON job.id = task.job_id
		WHERE NOT task.done AND task.lease_ms < {now}
			AND (job.id IS NULL OR job.state IN ('running', 'completed', 'cancelled', 'discarded'))`))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	jobs := map[string]int64{}
	for rows.Next() {
		var taskID string
		var jobID int64
		if err := rows.Scan(&taskID, &jobID); err != nil {
			return nil, err
		}
		jobs[taskID] = jobID
	}
	return jobs, rows.Err()
}

// replaceJob returns sql.ErrNoRows if the lease has been renewed meanwhile, or another replica came first.
func (s *Store) replaceJob(ctx context.Context, tx *sql.Tx, taskID string, oldJobID int64) error {
	err := tx.QueryRowContext(ctx, s.sql(`
		UPDATE {schema}mcpgen_task SET lease_ms = {now} + $1
		WHERE id = $2 AND job_id = $3 AND NOT done AND lease_ms < {now} RETURNING id`),
		s.opts.RescueAfter.Milliseconds(), taskID, oldJobID).Scan(&taskID)
	if err != nil {
		return err
	}
	// If the old process is alive after all, this stops it. Otherwise River tidies the job away in time.
	if err := s.cancelJob(ctx, tx, oldJobID); err != nil {
		return err
	}
	jobID, err := s.enqueue(ctx, tx, taskID, priorityRescued)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, s.sql(`UPDATE {schema}mcpgen_task SET job_id = $1 WHERE id = $2`), jobID, taskID)
	return err
}

func (s *Store) removeExpired(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, s.sql(`DELETE FROM {schema}mcpgen_task WHERE expires_ms <= $1`), time.Now().UnixMilli())
	if err != nil {
		return fmt.Errorf("removing expired tasks: %w", err)
	}
	return s.count(ctx)
}

func (s *Store) count(ctx context.Context) error {
	var stored int64
	if err := s.db.QueryRowContext(ctx, s.sql(`SELECT count(*) FROM {schema}mcpgen_task`)).Scan(&stored); err != nil {
		return fmt.Errorf("counting the stored tasks: %w", err)
	}
	s.stored.Store(stored)
	return nil
}
