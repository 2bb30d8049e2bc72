// Package declared tests declared tools from the config to the reply. The tests
// under the tag external need PostgreSQL, PgBouncer, MariaDB and the sqlite3 command.
package declared
