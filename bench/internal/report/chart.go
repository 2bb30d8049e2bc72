package report

import (
	"bytes"
	"fmt"
	"html"
	"slices"
)

// Panel is one group of bars, with a scale of its own that starts at zero.
type Panel struct {
	Title, Unit string
	Bars        []Bar
}

// Bar shows a median, with a line for the range.
type Bar struct {
	Label, Colour string
	Values        Series
}

const (
	margin, headHeight      = 20, 64
	columns                 = 2
	labelWidth, barsWidth   = 140, 215
	panelWidth              = labelWidth + barsWidth + 85
	barHeight, barStep, gap = 13, 18, 44
)

// Chart draws the panels as SVG, with its own background so that it is legible on dark pages too.
func Chart(title, subtitle string, panels []Panel) []byte {
	panelHeight := len(panels[0].Bars)*barStep + gap
	width, height := columns*panelWidth+2*margin, headHeight+(len(panels)+columns-1)/columns*panelHeight
	var c canvas
	fmt.Fprintf(&c, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" `+
		`font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328">`+"\n", width, height)
	fmt.Fprintf(&c, "<title>%s</title>\n", html.EscapeString(title))
	c.rect(0, 0, float64(width), float64(height), "#fff")
	c.text(margin, 28, `font-size="17" font-weight="bold"`, title)
	c.text(margin, 46, `fill="#59636e"`, subtitle)
	for i, panel := range panels {
		c.panel(float64(margin+i%columns*panelWidth), float64(headHeight+i/columns*panelHeight), panel)
	}
	c.WriteString("</svg>\n")
	return c.Bytes()
}

type canvas struct{ bytes.Buffer }

func (c *canvas) panel(x, y float64, p Panel) {
	c.text(x, y+14, `font-size="13" font-weight="bold"`, p.Title)
	var longest float64
	for _, bar := range p.Bars {
		longest = max(longest, slices.Max(bar.Values))
	}
	left, scale := x+labelWidth, barsWidth/longest
	for i, bar := range p.Bars {
		top, median := y+24+float64(i*barStep), bar.Values.Median()
		low, high := slices.Min(bar.Values)*scale, slices.Max(bar.Values)*scale
		c.text(left-8, top+11, `text-anchor="end"`, bar.Label)
		c.rect(left, top, max(1, median*scale), barHeight, bar.Colour)
		c.rect(left+low, top+barHeight/2, high-low, 1, "#1f2328")
		c.text(left+high+6, top+11, `text-anchor="start"`, Number(median)+" "+p.Unit)
	}
}

func (c *canvas) rect(x, y, width, height float64, colour string) {
	fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`+"\n", x, y, width, height, colour)
}

func (c *canvas) text(x, y float64, attributes, text string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" %s>%s</text>`+"\n", x, y, attributes, html.EscapeString(text))
}
