package results

import (
	"flag"
	"fmt"
	"testing"

	"github.com/google/go-github/v93/github"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

var long = flag.Bool("long", false, "also measure the same tools with no keys")

// tools has a value of each tool's result type, and its ten paths.
var tools = []struct {
	result any
	paths  string
}{
	{[]*github.Issue{}, "number,title,state,user.login,labels.name,assignees.login,comments,created_at,updated_at,html_url"},
	{&github.Issue{}, "number,title,body,state,state_reason,user.login,labels.name,milestone.title,closed_at,html_url"},
	{[]*github.IssueComment{}, "id,body,user.login,user.type,author_association,reactions.total_count,reactions.+1,created_at,updated_at,html_url"},
	{[]*github.PullRequest{}, "number,title,state,draft,user.login,head.ref,base.ref,labels.name,updated_at,html_url"},
	{&github.PullRequest{}, "number,title,body,merged,mergeable_state,user.login,head.sha,head.repo.full_name,additions,deletions"},
	{[]*github.PullRequestComment{}, "id,body,path,line,side,diff_hunk,user.login,in_reply_to_id,created_at,html_url"},
	{&github.Repository{}, "full_name,description,owner.login,private,default_branch,language,topics,stargazers_count,license.spdx_id,html_url"},
	{&github.RepositoriesSearchResult{}, "total_count,incomplete_results,items.full_name,items.description,items.language," +
		"items.stargazers_count,items.archived,items.owner.login,items.pushed_at,items.html_url"},
	{[]*github.RepositoryCommit{}, "sha,commit.message,commit.author.name,commit.author.date,author.login,parents.sha," +
		"stats.additions,stats.deletions,files.filename,html_url"},
	{[]*github.RepositoryRelease{}, "id,tag_name,name,body,draft,prerelease,author.login,assets.name,published_at,html_url"},
	{&github.WorkflowRuns{}, "total_count,workflow_runs.id,workflow_runs.name,workflow_runs.status,workflow_runs.conclusion," +
		"workflow_runs.event,workflow_runs.head_branch,workflow_runs.actor.login,workflow_runs.created_at,workflow_runs.html_url"},
	{&github.User{}, "login,name,type,company,location,bio,public_repos,followers,created_at,html_url"},
}

const header = `package tools

import "github.com/google/go-github/v93/github"

type Args struct {
	// The repository's owner.
	Owner string ` + "`json:\"owner\"`" + `
	// The repository's name.
	Repo string ` + "`json:\"repo\"`" + `
}
`

func TestTwelveGitHubToolsListInUnder25KB(t *testing.T) {
	packages := []string{"selected", "all"}
	if *long {
		packages = append(packages, "whole")
	}
	sources := map[string]string{}
	for _, name := range packages {
		source := header
		for i, tool := range tools {
			keys := map[string]string{"selected": "select=" + tool.paths, "all": "select=" + tool.paths + " fields"}[name]
			if typeName := fmt.Sprintf("%T", tool.result); name == "all" && typeName[0] == '[' {
				keys += " budget=40KiB"
			}
			source += fmt.Sprintf("\n// Returns a value from one repository.\n//\n//mcp:tool readonly %s\n"+
				"func Get%d(Args) %T { return nil }\n", keys, i, tool.result)
		}
		sources[name+"/tools.go"] = source
	}
	module := testenv.Module(t, sources)
	if diagnostics := rig.Generate(t, module, "./selected", "./all"); len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	if *long {
		rig.Generate(t, module, "./whole") // it may warn of types that the others leave out
	}
	program := rig.Build(t, module, packages)
	for _, name := range packages {
		for _, profile := range []string{"exact", "portable"} {
			list := program.Start(t, name, profile).Send(t, "tools/list", `{}`).Get("result")
			size := len(list.String())
			t.Logf("%s, %s: %d bytes", name, profile, size)
			if len(list.Get("tools").Items()) != len(tools) || name != "whole" && size >= 25000 {
				t.Errorf("want %d tools in under 25000 bytes", len(tools))
			}
		}
	}
}
