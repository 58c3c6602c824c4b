# The built-in tasks. Recorded episodes depend on every word here, and on the order of each list.
version: 1

tasks:
  add_todo:
    goal: Add "{title}" to the to-do list.
    pick:
      title: &chores
        - Descale the kettle
        - Oil the garden gate
        - Order printer ink
        - Sharpen the bread knife
        - Label the spice jars
        - Test the smoke alarm
        - Sew on the coat button
        - Defrost the freezer
        - Frame the holiday photo
        - Bleed the radiators
    want:
      - add: todo
        with: {title: "{title}"}

  complete_todo:
    goal: Mark "{todo}" as done in the to-do list.
    pick:
      todo: {from: todos, where: {done: false}}
    want:
      - change: todo
        with: {done: true}

  rename_todo:
    goal: In the to-do list, rename "{todo}" to "{title}".
    pick:
      todo: {from: todos}
      title: *chores
    want:
      - change: todo
        with: {title: "{title}"}

  delete_todo:
    goal: Delete "{todo}" from the to-do list.
    pick:
      todo: {from: todos}
    want:
      - remove: todo

  add_event:
    goal: Add "{title}" to the calendar on {day}.
    pick:
      title:
        - Piano tuning
        - Kite festival
        - Chimney sweep
        - Fencing taster
        - Passport photos
        - Seed swap
        - Night walk
        - Roof inspection
      day: {days_from_today: [1, 30]}
    want:
      - add: event
        with: {title: "{title}", date: "{day}"}

  move_event:
    goal: Move "{event}" in the calendar to {day}.
    pick:
      event: {from: events, where: {date: future}}
      day: {days_from_today: [1, 30]}
    want:
      - change: event
        with: {date: "{day}"}

  delete_event:
    goal: Delete "{event}" from the calendar.
    pick:
      event: {from: events, where: {date: future}}
    want:
      - remove: event

  send_message:
    goal: Send {contact} the message "{text}".
    pick:
      contact: {from: contacts}
      text:
        - I am running ten minutes late
        - The spare key is under the blue pot
        - Could you bring the folding chairs?
        - Your parcel came this morning
        - Shall we meet at half past six?
        - Thanks for the soup recipe
        - I found your green scarf
        - The train leaves from platform 4
    want:
      - send: "{text}"
        to: "{contact}"

  save_place:
    goal: Save "{place}" on the map.
    pick:
      place: {from: unsaved_places}
    want:
      - add: place
        with: {name: "{place}"}

  remove_place:
    goal: Remove "{place}" from the saved places.
    pick:
      place: {from: saved_places}
    want:
      - remove: place

  save_event_place:
    goal: Find where "{event}" takes place in the calendar, and save that place on the map.
    pick:
      event: {from: events, where: {date: future}}
    want:
      - add: place
        with: {name: "{event.location}"}

  tell_event_date:
    goal: Send {contact} the date of "{event}" from the calendar, as YYYY-MM-DD and nothing else.
    pick:
      contact: {from: contacts}
      event: {from: events, where: {date: future}}
    want:
      - send: "{event.date}"
        to: "{contact}"

  schedule_todo:
    goal: Put the to-do "{todo}" in the calendar on {day}, and then mark it as done.
    pick:
      todo: {from: todos, where: {done: false}}
      day: {days_from_today: [1, 14]}
    want:
      - add: event
        with: {title: "{todo}", date: "{day}"}
      - change: todo
        with: {done: true}
