-- name: CreateOrder :one
INSERT INTO orders (id, customer, total, note, placed_at) VALUES (?, ?, ?, ?, ?) RETURNING *;

-- name: GetOrder :one
SELECT * FROM orders WHERE id = ?;

-- name: ListOrders :many
SELECT * FROM orders WHERE customer = ? AND number > ? ORDER BY number LIMIT ?;

-- name: CancelOrder :execrows
UPDATE orders SET cancelled_at = ?, cancel_reason = ? WHERE id = ? AND cancelled_at IS NULL;
