// Every control that a person could use on the page now, each with its kind and a name that is shared by its like.
() => {
  const kinds = {
    skip: [
      '[data-testid="stMainMenu"] *',
      '[data-testid="stElementToolbar"] *',
      '[data-testid="stTooltipIcon"] > * > button:not([data-testid])',
      '[data-testid="stFileUploaderDropzone"] button',
      '[data-testid="stSelectbox"] button',
      '[data-testid="stTopNavLink"]',
      '[data-testid="stLogoLink"]',
      'canvas *',
      '[data-testid*="SkipTo"]',
      'a[href^="#"]',
    ].join(),
    upload: "input[type=file]",
    select: '[role="combobox"]',
    slider: 'input[type=range], [role="slider"]',
    number: '[data-testid="stNumberInputField"]',
    text: "textarea, input[type=text], input[type=search]",
    chart: ".js-plotly-plot .nsewdrag",
    grid: '[data-testid="stDataFrame"]',
    click: 'button, summary, a[href], [role="button"], [role="tab"], [role="menuitem"], label:has(input[type=checkbox], input[type=radio])',
  }
  const within = root => [...root.querySelectorAll("*")].flatMap(node => [node, ...(node.shadowRoot ? within(node.shadowRoot) : [])])
  const layers = [...document.querySelectorAll('[role="dialog"]')].filter(layer => layer.checkVisibility())
  const found = []
  for (const node of (layers.length ? layers : [document.body]).flatMap(within)) {
    const kind = Object.keys(kinds).find(kind => node.matches(kinds[kind]))
    const shown = (kind === "upload" ? node.parentElement : node).checkVisibility({ visibilityProperty: true })
    const leaves = node.href && (node.target === "_blank" || node.origin !== location.origin)
    if (!kind || kind === "skip" || !shown || leaves || node.disabled || node.closest("details:not([open]) > div")) continue
    const host = node.getRootNode().host
    const key = (host ?? node).closest('[class*="st-key-"]')?.className.match(/st-key-(\S+)/)[1] ?? ""
    const words = (node.getAttribute("aria-label") || node.innerText || "").trim().replace(/\s+/g, " ").slice(0, 60)
    const name = host ? `${key} ${node.tagName} ${node.getAttribute("class") ?? ""}` : key === "language" ? key : words || key
    found.push({ node, kind, words: words || key, group: `${kind} ${name}`.replace(/\d+/g, "") })
  }
  window.controls = found.map(each => each.node)
  return found.map(({ node, ...rest }, index) => ({ index, inLayer: layers.length > 0, ...rest }))
}
