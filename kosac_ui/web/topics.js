// Figures that open their quotes. A cell with a `pick` is a button, which reports that pick.
function pickButton(cell, setTriggerValue, attributes, ...children) {
  const click = event => {
    setTriggerValue("picked", { pick: cell.pick })
    showQuotesWhenDrawn(event.currentTarget.getRootNode().host)
  }
  const options = { ...attributes, "aria-label": cell.name, title: cell.name, on: { click } }
  return el("button", { ...options, "aria-pressed": cell.chosen ? "true" : null }, ...children)
}

// On a phone, and under a wide table, the quotes are below the fold.
function showQuotesWhenDrawn(clicked) {
  const panel = () => document.querySelector(".st-key-quotes")
  const title = () => panel()?.querySelector("strong")?.textContent
  const before = title()
  const look = tries => {
    if (title() === before && tries) return setTimeout(look, 100, tries - 1)
    if (!panel() || panel().contains(clicked)) return
    const { top, left } = panel().getBoundingClientRect()
    const beside = left > clicked.getBoundingClientRect().left + 100
    if (top < 0 || top > innerHeight - (beside ? 150 : 420)) panel().scrollIntoView({ block: "start", behavior: "smooth" })
  }
  look(15)
}

const stack = bar =>
  el("div", { class: "stack", style: { width: `${100 * bar.width}%` } },
    ...bar.parts.filter(part => part.value).map(part => el("div", { style: { "--colour": part.colour, flex: part.value } })))

function numbers(root, data, { setTriggerValue }) {
  const cell = (each, column) => {
    if (each.bar) return el("td", { class: "bars" }, stack(each.bar))
    const style = { "--colour": each.colour, "--shade": each.shade }
    const attributes = { class: each.faint ? "faint" : each.strong ? "strong" : null, style }
    const content = [each.text, dim(each.aside)]
    return el(column ? "td" : "th", { scope: column ? null : "row" },
      each.pick ? pickButton(each, setTriggerValue, attributes, ...content) : el("span", attributes, ...content))
  }
  root.replaceChildren(el("div", { class: "scroll" }, el("table", { class: data.heat ? "numbers heat" : "numbers" },
    el("thead", {}, el("tr", {}, ...data.columns.map(name => el(name ? "th" : "td", { class: name ? null : "bars" }, name)))),
    el("tbody", {}, ...data.rows.map(row => el("tr", {}, ...row.map(cell)))))))
}

function findings(root, data, { setTriggerValue }) {
  const line = each =>
    el("li", {}, each.text, " ", each.pick && pickButton(each, setTriggerValue, { class: "open" }, data.open))
  root.replaceChildren(el("ul", { class: "findings" }, ...data.rows.map(line)))
}

function chips(root, data, { setTriggerValue }) {
  const chip = each =>
    pickButton(each, setTriggerValue, { style: { "--colour": each.colour } },
      el("span", {}, each.text), each.figure && el("b", {}, each.figure), dim(each.aside))
  root.replaceChildren(el("div", { class: data.large ? "totals" : "chips" }, ...data.rows.map(chip)))
}

function quotes(root, data, { setTriggerValue }) {
  const quote = (each, number) =>
    el("div", { class: "quote" },
      el("div", {}, el("span", { class: "context" }, each.before),
        el("mark", { style: { "--colour": each.colour, "--shade": 0.4 }, "data-sign": each.sign }, each.clause),
        el("span", { class: "context" }, each.after)),
      el("div", { class: "source" }, dim(each.source), rowButton(data.open, number, setTriggerValue)))
  root.replaceChildren(...data.rows.map(quote))
}

Object.assign(parts, { numbers, findings, chips, quotes })
