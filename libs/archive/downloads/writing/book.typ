// Sets a book from book.json, which libs/text/writing/pdf-parts.ts describes. People's text is only ever data here.
#let book = json("book.json")

// The same character is drawn differently in Japanese, Korean and Chinese.
#let cjk = (ja: "JP", ko: "KR", yue: "TC").at(book.language, default: "SC")
#let fallbacks = ("Noto Naskh Arabic", "Noto Serif Hebrew", "Noto Color Emoji", "Noto Serif CJK " + cjk)

#set document(title: book.title, author: book.author)
#set page(paper: "a5", margin: (x: 17mm, y: 19mm), numbering: "1")
#set text(font: ("Noto Serif",) + fallbacks, size: 10pt, lang: book.language, dir: ltr)
#set par(leading: 0.68em, spacing: 1.05em)
#set table(stroke: 0.4pt + gray)
#show link: set text(fill: rgb("#1f6059"))
#show heading: set block(above: 1.6em, below: 1.3em)

#let inline-styles = (
  em: text.with(style: "italic"),
  strong: text.with(weight: "bold"),
  s: strike,
  u: underline,
  sub: sub,
  sup: super,
  small: text.with(size: 0.85em),
  code: text.with(font: ("DejaVu Sans Mono",) + fallbacks, size: 0.9em),
  q: quote,
)
#let alignments = (center: center, left: left, right: right)

#let show-parts(parts) = for part in parts {
  if type(part) == str {
    part
    continue
  }
  let kind = part.kind
  let direction = if part.at("rtl", default: false) { rtl } else { ltr }
  let items() = part.parts.map(item => [#show-parts(item.parts)])

  if kind in ("p", "heading", "outlined") {
    let body = [#show-parts(part.parts)]
    set text(dir: direction)
    set align(alignments.at(part.align, default: if kind == "outlined" { center } else { start }))
    if kind == "p" { par(body) } else if kind == "outlined" { heading(level: part.level, body) } else {
      heading(level: 3, outlined: false, body)
    }
  } else if kind in inline-styles {
    inline-styles.at(kind)([#show-parts(part.parts)])
  } else if kind == "br" {
    linebreak()
  } else if kind == "a" {
    link(part.href, [#show-parts(part.parts)])
  } else if kind == "hr" {
    block(above: 1.8em, below: 1.8em, width: 100%, align(center, line(length: 25%, stroke: 0.5pt)))
  } else if kind == "pre" {
    raw(part.parts.first(), block: true)
  } else if kind == "blockquote" {
    pad(x: 1.2em, [#show-parts(part.parts)])
  } else if kind == "table" {
    set text(size: if part.columns > 4 { 0.75em } else { 1em })
    table(columns: part.columns, inset: if part.columns > 4 { 2pt } else { 5pt }, ..items())
  } else {
    set text(dir: direction)
    if kind == "ol" { enum(start: part.start, ..items()) } else { list(..items()) }
  }
}

#for section in book.sections {
  pagebreak(weak: true)
  show-parts(section)
}
