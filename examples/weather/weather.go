// Package weather is a small set of tools, one of which calls an outside API.
// Its tests are those of docs/testing.md.
//
//mcp:package client
package weather

//go:generate go tool mcpgen

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
)

// Forecaster answers from a forecast API.
type Forecaster struct {
	// BaseURL is where the API is. Tests point it at a mock.
	BaseURL string
}

// ConvertArgs are the arguments of [Forecaster.Convert].
type ConvertArgs struct {
	//mcp:schema minimum=-273.15
	Celsius float64 `json:"celsius"`
}

// Temperature is a converted temperature.
type Temperature struct {
	Fahrenheit float64 `json:"fahrenheit"`
}

// Convert turns degrees Celsius into Fahrenheit.
//
//mcp:tool readonly
func (f *Forecaster) Convert(args ConvertArgs) Temperature {
	return Temperature{Fahrenheit: args.Celsius*9/5 + 32}
}

// ForecastArgs are the arguments of [Forecaster.Forecast].
type ForecastArgs struct {
	City string `json:"city"`
	//mcp:schema minimum=1 maximum=14 default=3
	Days int `json:"days"`
}

// Forecast is the weather to come.
type Forecast struct {
	// Each day's highest temperature, in degrees Celsius.
	Highs []float64 `json:"highs"`
}

// Forecast gives a city's weather for the next days.
//
//mcp:tool readonly openworld timeout=10s
func (f *Forecaster) Forecast(ctx context.Context, args ForecastArgs) (Forecast, error) {
	query := url.Values{"city": {args.City}, "days": {strconv.Itoa(args.Days)}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.BaseURL+"/forecast?"+query.Encode(), nil)
	if err != nil {
		return Forecast{}, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Forecast{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return Forecast{}, fmt.Errorf("the forecast service answered %s", response.Status)
	}
	var forecast Forecast
	if err := json.NewDecoder(response.Body).Decode(&forecast); err != nil {
		return Forecast{}, fmt.Errorf("reading the forecast: %w", err)
	}
	return forecast, nil
}
