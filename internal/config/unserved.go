package config

import "strings"

// ignore checks the type of keys whose values are not used.
func ignore[T any](read func(key string) T, keys ...string) {
	for _, key := range keys {
		read(key)
	}
}

func (t *table) switched(key string) bool { return t.flag(key, false) }

// unserved checks the keys of the sections that only pmcp's own tools act on,
// and prints one warning for all of them.
func unserved(t *table) {
	t.section("code_mode", codeMode)
	t.section("metadata", func(t *table) {
		ignore(t.text, "display_name", "short_description", "description", "author", "visibility")
		ignore(t.texts, "tags")
	})
	t.section("shared_policy_store", func(t *table) {
		ignore(t.switched, "creates_shared_store", "export_to_ssm")
		ignore(t.text, "ssm_path")
		ignore(t.texts, "templates")
	})
	t.each("config_slots", func(t *table) {
		ignore(t.text, "key", "name", "kind", "tested_value", "supplied_by")
	})

	var first, found = "", []string{}
	for _, key := range []string{"code_mode", "metadata", "shared_policy_store", "config_slots"} {
		if t.has(key) {
			found = append(found, "["+key+"]")
			if first == "" {
				first = key
			}
		}
	}
	if first != "" {
		t.Warnf(t.posOf(first), "accepted, but not served: %s", strings.Join(found, ", "))
	}
}

func codeMode(t *table) {
	ignore(t.switched, "enabled", "allow_inline_token_secret_for_dev",
		"allow_writes", "allow_deletes", "allow_ddl", "require_limit")
	ignore(t.text, "server_id", "token_secret", "description_notice",
		"read_mode", "write_mode", "delete_mode", "admin_mode")
	ignore(t.count, "token_ttl_seconds", "max_limit")
	ignore(t.texts, "auto_approve_levels", "blocked_tables", "sensitive_columns",
		"allowed_operations", "blocked_operations", "blocked_paths")
	t.section("limits", func(t *table) { ignore(t.count, "max_tables_per_query", "max_join_depth", "max_subquery_depth") })
	t.each("operations", func(t *table) { ignore(t.text, "id", "path", "category", "description") })
}
