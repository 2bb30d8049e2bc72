package weather

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func TestConvert(t *testing.T) {
	got := new(Forecaster).Convert(ConvertArgs{Celsius: 100})
	if got.Fahrenheit != 212 {
		t.Errorf("got %v", got)
	}
}

func TestConvertWithTypes(t *testing.T) {
	client := NewMCPClient(mcptest.New(t, new(Forecaster).MCPRouter()))

	got, err := client.Convert(t.Context(), ConvertArgs{Celsius: 100})
	if err != nil || got.Fahrenheit != 212 {
		t.Errorf("got %v and %v", got, err)
	}

	_, err = client.Convert(t.Context(), ConvertArgs{Celsius: -300})
	if failure, ok := errors.AsType[*mcpclient.ToolError](err); !ok || !strings.Contains(failure.Text, "-273.15") {
		t.Errorf("below absolute zero, got %v", err)
	}
}

func TestConvertAsAClient(t *testing.T) {
	client := mcptest.New(t, new(Forecaster).MCPRouter())

	var got Temperature
	client.Call("convert", ConvertArgs{Celsius: 100}).Decode(&got)
	if got.Fahrenheit != 212 {
		t.Errorf("got %v", got)
	}

	result := client.Call("convert", `{"celsius":-300}`)
	if !result.IsError || !strings.Contains(result.Text, "-273.15") {
		t.Errorf("below absolute zero, got %q", result.Text)
	}
}

func TestForecast(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() != "/forecast?city=S%C3%A3o+Paulo&days=3" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `{"highs":[28,30,27]}`)
	}))
	defer api.Close()
	forecaster := &Forecaster{BaseURL: api.URL}
	client := mcptest.New(t, forecaster.MCPRouter())

	var got Forecast
	client.Call("forecast", `{"city":"São Paulo"}`).Decode(&got)
	if !slices.Equal(got.Highs, []float64{28, 30, 27}) {
		t.Errorf("got %v", got)
	}

	result := client.Call("forecast", `{"city":"Atlantis"}`)
	if !result.IsError || result.Text != "the forecast service answered 404 Not Found" {
		t.Errorf("for an unknown city, got %q", result.Text)
	}
}
