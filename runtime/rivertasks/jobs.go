package rivertasks

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/riverqueue/river"
)

// jobArgs is all that a River job holds.
type jobArgs struct {
	TaskID string `json:"task_id"`
}

func (jobArgs) Kind() string { return "mcpgen_task" }

// A rescued task goes to the front of the queue.
const (
	priorityRescued = 1
	priorityNew     = 2
)

// jobKey is the context key of the id of the job that is running.
type jobKey struct{}

func (s *Store) enqueue(ctx context.Context, tx *sql.Tx, taskID string, priority int) (jobID int64, err error) {
	inserted, err := s.client.InsertTx(ctx, tx, jobArgs{TaskID: taskID}, &river.InsertOpts{Priority: priority})
	if err != nil {
		return 0, err
	}
	return inserted.Job.ID, nil
}

// cancelJob has River end the job's context, in whichever process runs it.
func (s *Store) cancelJob(ctx context.Context, tx *sql.Tx, jobID int64) error {
	_, err := s.client.JobCancelTx(ctx, tx, jobID)
	if errors.Is(err, river.ErrNotFound) {
		return nil
	}
	return err
}

// cancelIfLocal spares a job in this process the two seconds that River may take to notice.
func (s *Store) cancelIfLocal(jobID int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.running[jobID]; cancel != nil {
		cancel()
	}
}

type worker struct {
	river.WorkerDefaults[jobArgs]
	store *Store
}

// NextRetry is sooner than River's default, because a retry mostly passes a task from a stopping replica to another.
func (*worker) NextRetry(job *river.Job[jobArgs]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt) * time.Second)
}

func (w *worker) Work(ctx context.Context, job *river.Job[jobArgs]) error {
	s := w.store
	ctx, cancel := context.WithCancel(context.WithValue(ctx, jobKey{}, job.ID))
	defer cancel()
	s.mu.Lock()
	run := s.run
	s.running[job.ID] = cancel
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.running, job.ID)
	}()

	var request []byte
	err := s.inTurn(ctx, func() error {
		return s.db.QueryRowContext(ctx, s.sql(`
			UPDATE {schema}mcpgen_task SET lease_ms = {now} + $1 WHERE id = $2 AND job_id = $3 AND NOT done
			RETURNING request`),
			s.opts.RescueAfter.Milliseconds(), job.Args.TaskID, job.ID).Scan(&request)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil // The task has ended, or has been given to another job.
	}
	if err != nil {
		return err
	}
	return run(ctx, job.Args.TaskID, request)
}
