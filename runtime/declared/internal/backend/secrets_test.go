package backend

import (
	"net/url"
	"testing"
)

func TestAReplyKeepsTheNamesInTheBasePathAndLosesItsTokens(t *testing.T) {
	for segment, isToken := range map[string]bool{
		"catalog-service-v2": false, "Northwind.svc": false, "OrderServiceRW": false, "2023-05-01-preview": false,
		"management_api2": false, "storage.v1beta1": false, "ServiceCatalog": false, "a-list-of-my-things": false,

		"bot1234:AAHdqTcvCH1vGW": true, "9f86d081884c7d65": true, "kQzvRtYwpLmNxbHs": true, "sk_live_4eC39HqLyjWD": true,
		"123e4567-e89b-12d3-a456-426614174000": true,
	} {
		var hidden secrets
		hidden.addFrom(&url.URL{Path: "/api/" + segment})
		link := "/api/" + segment + "/items"
		want := link
		if isToken {
			want = "/api/[redacted]/items"
		}
		if got := hidden.reply(link); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
