version: 1

# What an episode has unless its reset says otherwise. The task may be one below, or a built-in such as add_todo.
task_name: reopen_todo
max_steps: 30
screenshot: false
apps_config:
  theme: light # or dark, contrast
  language: en # or de, zh
  layout: standard # or sidebar, compact

tasks:
  reopen_todo:
    goal: '"{chore}" was ticked off too early. Mark it as not done.'
    # The seed chooses these. Pick from todos, events, contacts, saved_places or unsaved_places.
    pick:
      chore: {from: todos, where: {done: true}}
    # The goal is reached when these changes are made, and no other.
    want:
      - change: chore
        with: {done: false}

  plan_outing:
    goal: Add "{outing}" to the calendar on {day}, at {place}. Then send {friend} the message "See you on {day}".
    pick:
      outing: [Picnic, Sketching, Long walk]
      day: {days_from_today: [1, 14]}
      place: {from: saved_places}
      friend: {from: contacts}
    # There are also "remove: NAME" for a picked item, and "open: /maps" for a page.
    want:
      - add: event # or todo, place
        with: {title: "{outing}", date: "{day}", location: "{place}"}
      - send: See you on {day}
        to: "{friend}"

# headless: false # shows the browser's window
# max_sessions: 32 # each is a tab of one browser
# openapps_url: http://localhost:5001 # drives another server's apps instead of the built-in ones
# allowed_origins: [https://cdn.example.com] # what else the browser may reach
