#include "report/page.h"

static const char colours[] =
    ":root{color-scheme:light dark;--page:#f4f5f7;--card:#fff;--ink:#1b2130;--faint:#626b7d;"
    "--rule:#e2e5eb;--data:#4a78d0;--best:#0a7f5a;--tint:#e7f6f0;--default:#b45f06;--bad:#c23b3b}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#101319;--card:#1a1e27;--ink:#e6e9f0;"
    "--faint:#98a1b3;--rule:#2d3340;--data:#6f9bf0;--best:#45d3a0;--tint:#17302b;"
    "--default:#f0a94f;--bad:#f08080}}\n";

static const char layout[] =
    "*{box-sizing:border-box}\n"
    "body{margin:0;background:var(--page);color:var(--ink);font:15px/1.5 system-ui,sans-serif;"
    "overflow-wrap:anywhere}\n"
    "main{max-width:1000px;margin:auto;padding:clamp(10px,3vw,32px)}\n"
    "section{margin-top:16px;padding:clamp(14px,3vw,24px);background:var(--card);"
    "border:1px solid var(--rule);border-radius:12px}\n"
    "h1{margin:0;font-size:1.7em}h2{margin:0;font-size:1.2em}h3{margin:16px 0 0;font-size:1em}\n"
    "p{margin:8px 0 0}\n"
    ".note,dt,small{color:var(--faint);font-size:.92em;font-weight:400}\n"
    "h1+.note,h2+.note{margin-top:2px}\n"
    "code,pre{font:13px/1.5 ui-monospace,monospace}\n"
    ".figures{display:grid;grid-template-columns:repeat(auto-fit,minmax(135px,1fr));gap:12px;"
    "margin:0 0 14px}\n"
    "dd{margin:0;font-size:clamp(1.4em,3vw,1.9em);font-weight:650;line-height:1.2}\n"
    ".figures div:first-child dd{color:var(--best)}\n"
    ".values code{display:inline-block;margin:2px 0;padding:2px 8px;border-radius:6px;"
    "background:var(--tint)}\n"
    ".values.note code{background:var(--page)}\n"
    ".wide{margin-top:12px;overflow-x:auto}\n"
    "table{border-spacing:0;font-size:clamp(13px,3vw,15px);white-space:nowrap;font-variant-numeric:"
    "tabular-nums}\n"
    "th,td{padding:4px clamp(6px,1.4vw,12px);text-align:right}\n"
    "th[scope=row]{position:sticky;left:0;padding-left:0;background:var(--card);"
    "color:var(--faint);font-weight:400;text-align:left;max-width:40vw;overflow:hidden;"
    "text-overflow:ellipsis}\n"
    "tr>:nth-child(2){background:var(--tint);font-weight:650}\n"
    ".rule>*,tr:nth-child(2)>*{border-top:1px solid var(--rule)}\n"
    ".rule td,.rule~tr td{font-weight:650}\n"
    "tr td.same.same{color:var(--faint);font-weight:400;opacity:.75}\n"
    "details{margin-top:6px;border:1px solid var(--rule);border-radius:8px}\n"
    "summary{padding:6px 10px;cursor:pointer}\n"
    "details p{margin:0;padding:0 10px 8px}\n"
    "pre{margin:0;padding:10px;max-height:24em;overflow:auto;background:var(--page);"
    "border-radius:0 0 8px 8px}\n"
    ".cause{color:var(--bad)}.cause::first-letter{text-transform:uppercase}\n";

static const char charts[] =
    ".plot{padding:26px 18px 24px 62px}\n"
    "svg{display:block;overflow:visible}\n"
    "text{fill:var(--faint);font-size:12px}\n"
    ".left{text-anchor:end;dominant-baseline:central}.below{text-anchor:middle}\n"
    "line{stroke:var(--rule)}\n"
    "path{fill:none;vector-effect:non-scaling-stroke;stroke-linecap:round;stroke-linejoin:round}\n"
    "rect{fill:var(--data)}\n"
    ".dots{stroke:var(--data);stroke-width:5;opacity:.55}.dots.many{stroke-width:3;opacity:.5}\n"
    "path.best,line.best{stroke:var(--best);stroke-width:2.5}\n"
    "line.default{stroke:var(--default);stroke-width:1.5;stroke-dasharray:5 4}\n"
    "text.best{fill:var(--best);font-weight:700}text.default{fill:var(--default);font-weight:700}\n"
    "span.best{color:var(--best)}span.default{color:var(--default)}\n"
    ".effects{columns:340px;column-gap:24px}.effects>div{break-inside:avoid;padding-top:14px}\n"
    ".effects h3{margin:0}\n"
    ".effects .plot{padding:6px 18px 24px 84px}\n"
    ".box line{stroke:var(--data)}.box rect{opacity:.4}.box .median{stroke-width:2}\n"
    ".box circle{fill:var(--data)}.box.best{--data:var(--best)}\n"
    ".box.best text{fill:var(--best);font-weight:700}\n";

void gsp_page_style(const gsp_report *report) {
    gsp_buffer_printf(report->text, "\n<style>\n%s%s%s</style>\n", colours, layout, charts);
}
