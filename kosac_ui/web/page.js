// Behaviour of the whole page, which Streamlit has no options for. It names Streamlit's test ids, as page.css does.
const main = () => document.querySelector('[data-testid="stMain"]')
let scrollAtAction = 0

// By the second click of a double click, the same spot may hold a button for the next edit or item.
function ignoreSecondClicks() {
  const buttons = '[data-testid="stButton"] button, [data-testid="stFormSubmitButton"] button'
  addEventListener("click", event => event.detail > 1 && event.target.closest?.(buttons) && event.stopPropagation(), true)
}

// Streamlit adds a history entry for each parameter that it writes. Back should undo one thing that the user did.
function oneHistoryEntryPerAction() {
  let acted = false
  addEventListener("pointerdown", () => (acted = true), true)
  addEventListener("keydown", event => {
    const typing = event.composedPath()[0].matches?.("textarea, input[type=text]")
    if (event.isComposing) return
    acted ||= event.key === "Enter" || (!typing && [" ", "Escape"].includes(event.key))
  }, true)
  addEventListener("popstate", () => (acted = false))
  const push = history.pushState.bind(history)
  history.pushState = (state, title, address) => {
    if (!acted) return history.replaceState(history.state, title, address)
    history.replaceState({ scrollTop: scrollAtAction }, "")
    push(state, title, address)
    acted = false
  }
}

// The page is drawn piece by piece after Back, so the position is restored as it grows, until the user takes over.
function restoreScrollOnBack() {
  let timer
  const takeOver = () => ((scrollAtAction = main()?.scrollTop ?? 0), clearInterval(timer))
  for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, takeOver, { capture: true, passive: true })
  addEventListener("popstate", ({ state }) => {
    clearInterval(timer)
    const until = Date.now() + 8000
    if (state?.scrollTop) timer = setInterval(() => (Date.now() < until ? main()?.scrollTo({ top: state.scrollTop }) : clearInterval(timer)), 100)
  })
}

function closePhoneMenuAfterChoice() {
  addEventListener("click", event => {
    if (event.target.closest?.('[data-testid="stSidebarNavLink"]')) document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click()
  })
}

// A live text box waits for a composition to end, but a Hangul word's last syllable stays unfinished until the next key.
function followUnfinishedSyllables() {
  addEventListener("compositionstart", event => event.target.matches('[data-testid="stTextInputField"]') && event.stopPropagation(), true)
}

function page(root, data) {
  document.documentElement.lang = data.language // for screen readers, and so that no translation is offered
  if (window.kosacPageReady) return
  window.kosacPageReady = true
  ignoreSecondClicks()
  followUnfinishedSyllables()
  oneHistoryEntryPerAction()
  restoreScrollOnBack()
  closePhoneMenuAfterChoice()
}

Object.assign(parts, { page })
