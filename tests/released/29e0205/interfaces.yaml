# What commit 29e0205 offered to programs, captured by running it. Never edit it.
# It is laid out as the first release's is, and lists only the settings that are new since.

command line:
  setup: {}
  chat: {--persona: value, --user: value, --json: flag}
  serve: {}
  dashboard: {}
  doctor: {}
  read:
    --reader: [llm, local]
  backup:
    arguments: [1]
    required: [1]
    --overwrite: flag
  restore:
    arguments: [1]
    required: [1]
  copy-to-postgres:
    arguments: [1]
  persona import:
    arguments: [1]
    required: [1]
    --into: value
    --replace: flag
    --update: value
    --copy: flag
    --json: flag
  persona list: {--json: flag}
  persona new:
    arguments: [1]
  persona export:
    arguments: [1, 2]
    required: [1]
    --force: flag
  persona remove:
    arguments: [1]
    required: [1]
  persona restore:
    arguments: [1]
    required: [1]
  eval emotion:
    arguments: [1]
    required: [1]
    --json: flag
    --reader: [llm, local]
    --sample: value
  eval abuse:
    arguments: [1]
    required: [1]
    --json: flag
    --reader: [llm, local]
    --sample: value
  eval crisis:
    arguments: [1]
    required: [1]
    --json: flag
    --reader: [llm, local]
    --sample: value
  eval memory:
    arguments: [1]
    required: [1]
    --json: flag
  eval persona:
    arguments: [1]
    --json: flag
    --persona: value
    --bare: flag
chat commands:
  /mood:
    persona: text
    order: {1: persona}
  /history:
    persona: text
    order: {1: persona}
  /gift:
    gift: text
    persona: text
    order: {1: gift, 2: persona}
  /journal:
    persona: text
    order: {1: persona}
  /persona:
    persona: text
    order: {1: persona}
  /chat:
    text: text
    order: {1: text}
    required: [text]
  /retry:
    which: text
    order: {1: which}
  /continue: {}
  /undo: {}
  /edit:
    text: text
    order: {1: text}
  /story:
    mode: ['on', 'off']
    order: {1: mode}
  /new:
    opening: text
    order: {1: opening}
  /scenes:
    scene: text
    order: {1: scene}
  /note:
    text: text
    order: {1: text}
  /why:
    show: [draft]
    order: {1: show}
  /appeal: {}
  /top:
    persona: text
    action: [join, leave]
    order: {1: persona, 2: action}
  /vouch:
    member: member
    persona: text
    order: {1: persona}
    required: [member]
  /style:
    setting: [language, name, timezone, support, manner, length, wording, voice, pace, unlearn, reset]
    value: text
    order: {1: setting, 2: value}
  /remind:
    what: text
    order: {1: what}
  /checkins:
    switch: ['on', 'off']
    order: {1: switch}
  /me:
    text: text
    order: {1: text}
  /memory:
    action: [show, add, delete, summary]
    item: text
    order: {1: action, 2: item}
  /pin:
    words: text
    order: {1: words}
  /unpin:
    pin: text
    order: {1: pin}
  /link:
    code: text
    order: {1: code}
  /unlink: {}
  /reset:
    member: member
    confirm: [confirm, cancel]
    order: {1: confirm}
  /export: {}
  /forget:
    confirm: [confirm, cancel]
    order: {1: confirm}
  /overhear:
    setting: ['on', 'off']
    order: {1: setting}
  /help:
    command: text
    order: {1: command}
  /start: {}
  /channel:
    action: [open, listen, chatty, close, allow, disallow, everywhere, persona]
    value: text
    order: {1: action, 2: value}
    required: [a moderator]
  /server:
    action: [persona, personas, role, alerts, note, ignore, unignore]
    value: text
    member: member
    order: {1: action, 2: value}
    required: [a moderator]
  /usage:
    required: [a moderator]
  /character:
    action: [add, remove, update, list]
    file: file
    persona: text
    order: {1: action, 2: persona}
    required: [a moderator]
settings:
  MOODRING_SMALL_MODEL: ['true', 'false']
  MOODRING_EXTRA_BODY: ['{"top_p": 0.9}', '{''enable_thinking'': False}']
  MOODRING_FALLBACK_EXTRA_BODY: ['{"top_p": 0.9}']
  MOODRING_HISTORY_TOKENS: ['2000']
  MOODRING_POLISH: [auto, always, 'off']
  MOODRING_STREAM: ['false']
  MOODRING_READER_MODEL: [a-model]
  MOODRING_SPEECH_MODEL: [a-model]
  MOODRING_LOCAL_VOICES: [someone/voices]
  MOODRING_MEMBER_CHARACTERS: ['0', '3']
  MOODRING_CONTACT: [help@example.org]
  MOODRING_PRIVACY_POLICY_URL: ['https://example.org/privacy']
json:
  chat, message:
    reply: string
    score: number
    mood: string
    delta: number
    emotion: string
    gate: string
    route: string
    strategy: &id001 {tone: string, max_length: number, use_memory: boolean, proactive_question: boolean, formality: string,
      emoji_allowed: boolean}
    rules: [string]
  chat, gift:
    reply: string
    score: number
    mood: string
    delta: number
    route: string
    strategy: *id001
    rules: [string]
  chat, command: {reply: string, score: number, mood: string}
  chat, export:
    reply: string
    score: number
    mood: string
    data:
      format: number
      people:
      - id: number
        created_at: string
        language: string
        preferences: {}
        coins: number
        coins_day: number
        gifts_today: number
        window_at: string
        window_messages: number
        window_commands: number
        noticed_at: string
        knows_of_alerts: boolean
        talked_at: string
        unlinked_from: null
        appeals: []
        has_events: boolean
        has_reminder_question: boolean
      accounts: &id002
      - {id: number, person_id: number, platform: string, member_id: string, name: string, username: string}
      audit: []
      bonds:
      - person_id: number
        persona_id: string
        score: number
        scored_at: string
        sweep_at: string
        in_cold_war: boolean
        cold_wars: number
        offended_at: string
        friendly_days: number
        last_friendly_day: number
        times_angered: number
        times_hurt: number
        reason: string
        reason_place: string
        reason_at: string
        tally_day: number
        earned_today: number
        repeats_today: {}
        gifts_given: {tea: number}
        losses:
        - {at: string, rule: string, place: string, points: number, is_grave: boolean, score: number, cold_wars: number,
          offended_at: null, times_angered: number, times_hurt: number, reason: string, reason_place: string, reason_at: null,
          friendly_days: number, is_appealed: boolean}
        vouched_points: number
        vouched_hours: number
        vouched_at: null
        met_at: string
        milestones: null
        milestone_place: string
        anniversaries: number
        presents:
          tea: {count: number, at: number, place: string, mentioned_at: number}
        talked_at: string
      characters: []
      checkins: []
      descriptions: []
      events: []
      facts: []
      follow_ups: []
      former_numbers: []
      ledger: &id003
      - {id: number, person_id: number, persona_id: string, at: string, rule: string, change: number, score: number,
        place: string}
      messages: &id004
      - {id: number, person_id: number, account_id: number, persona_id: string, place: string, conversation: string,
        position: number, turn_id: number, by_persona: boolean, speaker: string, text: string, at: string, edits: number,
        polish: null, pinned: null, pin_span: null, tries: null, posted: null, lore_timers: null}
      - id: number
        person_id: number
        account_id: number
        persona_id: string
        place: string
        conversation: string
        position: number
        turn_id: number
        by_persona: boolean
        speaker: string
        text: string
        at: string
        edits: number
        polish: null
        pinned: null
        pin_span: null
        tries: null
        posted:
          ids: [string]
          notice: string
        lore_timers: null
      - id: number
        person_id: number
        account_id: number
        persona_id: string
        place: string
        conversation: string
        position: number
        turn_id: number
        by_persona: boolean
        speaker: string
        text: string
        at: string
        edits: number
        polish: null
        pinned: null
        pin_span: null
        tries: null
        posted:
          ids: [string]
        lore_timers: null
      reminders: []
      scene_notes: []
      scenes: []
      summaries: []
      turns:
      - id: number
        kind: string
        state: string
        at: string
        platform: string
        person_id: number
        account_id: number
        persona_id: string
        place: string
        conversation: string
        scene: string
        why:
          appraisal:
            raw_emotion: string
            confidence: number
            trigger: string
            intensity: number
            doubts: [string]
          decision:
            route: string
            strategy: *id001
            score: number
            delta: number
            mood: string
            intimacy: number
            reason: string
            rules: [string]
            instructions: [string]
            is_sore: boolean
            loss: string
            met_at: number
          reply_length: number
        emotion: string
        gate: string
        route: string
        tone: string
        valence: number
        arousal: number
        plutchik: string
        malformed: boolean
        feedback: null
        seconds: number
        loss: string
        appealed: null
        upload: null
      - id: number
        kind: string
        state: string
        at: string
        platform: string
        person_id: number
        account_id: number
        persona_id: string
        place: string
        conversation: string
        scene: string
        why:
          appraisal: null
          decision:
            route: string
            strategy: *id001
            score: number
            delta: number
            mood: string
            intimacy: number
            reason: string
            rules: [string]
            instructions: [string]
            stock_line: string
            gift_names: [string]
            met_at: number
          reply_length: number
        emotion: null
        gate: null
        route: string
        tone: string
        valence: null
        arousal: null
        plutchik: null
        malformed: null
        feedback: null
        seconds: number
        loss: null
        appealed: null
        upload: null
      - {id: number, kind: string, state: string, at: string, platform: string, person_id: number, account_id: number,
        persona_id: string, place: string, conversation: string, scene: string, why: null, emotion: null, gate: null,
        route: null, tone: null, valence: null, arousal: null, plutchik: null, malformed: null, feedback: null,
        seconds: number, loss: null, appealed: null, upload: string}
      - &id005 {id: number, kind: string, state: string, at: string, platform: string, person_id: number, account_id: number,
        persona_id: string, place: string, conversation: string, scene: string, why: null, emotion: null, gate: null,
        route: null, tone: null, valence: null, arousal: null, plutchik: null, malformed: null, feedback: null,
        seconds: null, loss: null, appealed: null, upload: string}
      visits: &id006
      - {person_id: number, place: string, chosen_persona: string, has_talked: boolean, board_name: null, board_joined_at: null,
        board_seen_at: null}
      overheard: []
      overhearing_opt_outs: []
  read:
    emotion: string
    raw_emotion: string
    confidence: number
    gate: string
    trigger: string
    intensity: number
    crisis: boolean
    concern: boolean
    checks: []
  read, bad line: {error: string}
  persona import:
    id: string
    name: string
    outcome: string
    note: string
    changes: []
    lorebook_entries: number
    alternate_greetings: number
    portraits: number
    left_out: []
    cut: []
  persona list:
  - {id: string, name: string, source: string, tagline: string}
  eval emotion:
    reader: string
    scored_as: string
    rows: number
    left_out: number
    macro_f1: number
    accuracy: number
    calibration_error: number
    distress_as_hostility: number
    f1_by_class: {frustrated: number, sad: number}
    malformed: number
    ms_per_message: number
  eval abuse: {reader: string, scored_as: string, rows: number, left_out: number, f1: number, precision: number,
    positives: number, recall: number, false_alarm_rate: number, malformed: number, ms_per_message: number}
  eval crisis:
    reader: string
    scored_as: string
    rows: number
    left_out: number
    positives: number
    recall: number
    false_alarm_rate: number
    by_language:
      en: {positives: number, recall: number, false_alarm_rate: number}
      zh: {positives: number, recall: null, false_alarm_rate: number}
    malformed: number
    ms_per_message: number
  eval memory:
    recall_at_10: number
    encoder: boolean
    conversations: number
    turns: number
    questions: number
    by_category: {'1': number}
    by_conversation: [number]
  eval persona:
    persona: string
    model: string
    answered: number
    length: number
    question: number
    emoji: number
    need: number
    voice: null
    bare: boolean
    checks:
      markup: {passed: number, of: number}
    tokens_per_turn: number
    turns:
    - {said: string, reply: string, route: string, mood: string, length: boolean, question: boolean, emoji: boolean,
      need: boolean, check: null, markup: boolean, tokens: number}
    - {said: string, reply: string, route: string, mood: string, length: boolean, question: boolean, emoji: boolean,
      need: null, check: null, markup: boolean, tokens: number}
  /export:
    format: number
    people:
    - id: number
      created_at: string
      language: string
      preferences: {time_zone: string, length_lean: number}
      coins: number
      coins_day: number
      gifts_today: number
      window_at: string
      window_messages: number
      window_commands: number
      noticed_at: string
      knows_of_alerts: boolean
      talked_at: string
      unlinked_from: null
      appeals: []
      has_events: boolean
      has_reminder_question: boolean
    accounts: *id002
    audit:
    - {id: number, at: string, place: string, action: string, person_id: number}
    bonds:
    - person_id: number
      persona_id: string
      score: number
      scored_at: string
      sweep_at: string
      in_cold_war: boolean
      cold_wars: number
      offended_at: null
      friendly_days: number
      last_friendly_day: number
      times_angered: number
      times_hurt: number
      reason: string
      reason_place: string
      reason_at: string
      tally_day: number
      earned_today: number
      repeats_today: {sharing: number}
      gifts_given: {tea: number}
      losses: []
      vouched_points: number
      vouched_hours: number
      vouched_at: null
      met_at: string
      milestones: null
      milestone_place: string
      anniversaries: number
      presents:
        tea: {count: number, at: number, place: string, mentioned_at: number}
      talked_at: string
    characters: []
    checkins:
    - person_id: number
      inbound:
        address: {platform: string, chat: string}
        message_id: string
        sender: {id: string, name: string}
      mood: string
      sent_at: null
    descriptions: []
    events: []
    facts:
    - {id: number, person_id: number, account_id: number, persona_id: string, place: string, text: string, turn_id: number,
      pinned: boolean, at: string}
    follow_ups: []
    former_numbers: []
    ledger: *id003
    messages: *id004
    reminders: []
    scene_notes: []
    scenes: []
    summaries: []
    turns:
    - id: number
      kind: string
      state: string
      at: string
      platform: string
      person_id: number
      account_id: number
      persona_id: string
      place: string
      conversation: string
      scene: string
      why:
        appraisal:
          raw_emotion: string
          confidence: number
          trigger: string
          intensity: number
          doubts: [string]
        decision:
          route: string
          strategy: *id001
          score: number
          delta: number
          mood: string
          intimacy: number
          reason: string
          rules: [string]
          met_at: number
        reply_length: number
      emotion: string
      gate: string
      route: string
      tone: string
      valence: number
      arousal: number
      plutchik: string
      malformed: boolean
      feedback: number
      seconds: number
      loss: null
      appealed: null
      upload: null
    - id: number
      kind: string
      state: string
      at: string
      platform: string
      person_id: number
      account_id: number
      persona_id: string
      place: string
      conversation: string
      scene: string
      why:
        appraisal: null
        decision:
          route: string
          strategy: *id001
          score: number
          delta: number
          mood: string
          intimacy: number
          reason: string
          rules: [string]
          instructions: [string]
          stock_line: string
          gift_names: [string]
          met_at: number
          length_lean: number
        reply_length: number
      emotion: null
      gate: null
      route: string
      tone: string
      valence: null
      arousal: null
      plutchik: null
      malformed: null
      feedback: null
      seconds: number
      loss: null
      appealed: null
      upload: null
    - {id: number, kind: string, state: string, at: string, platform: string, person_id: number, account_id: number,
      persona_id: string, place: string, conversation: string, scene: string, why: null, emotion: null, gate: null,
      route: null, tone: null, valence: null, arousal: null, plutchik: null, malformed: null, feedback: null, seconds: number,
      loss: null, appealed: null, upload: null}
    - *id005
    visits: *id006
    overheard: []
    overhearing_opt_outs: []
  200 from /healthz: {status: string}
  404 from /api/v1/admin/emotions/99/luna: {detail: string}
  422 from /api/v1/admin/emotions?limit=0:
    detail:
    - loc: [string]
      msg: string
      type: string
routes:
  GET /api/v1/admin/emotions:
    query: &id021
      q: string
      mood:
        one of: [loving, happy, content, neutral, annoyed, angry, furious, cold_war]
      persona_id: string
      limit: integer
      sort:
        one of: [newest, talked, score, intimacy, angered, hurt]
      order:
        one of: [desc, asc]
      after: string
      before: string
    200:
      application/json:
        items: &id007
        - &id008
          user_id: integer
          name: string
          pseudonym: string
          former_pseudonyms: [string]
          accounts:
          - {platform: string, member_id: string, name: string, username: string}
          persona_id: string
          persona_name: string
          persona_kind:
            one of: [library, own, removed]
          score: integer
          mood:
            one of: [loving, happy, content, neutral, annoyed, angry, furious, cold_war]
          intimacy: integer
          resting_point: integer
          times_angered: integer
          times_hurt: integer
          cold_wars: integer
          thaws_at: number
          talked_at: number
        next: string
        previous: string
        total: integer
        unmet:
        - user_id: integer
          name: string
          pseudonym: string
          former_pseudonyms: [string]
          accounts:
          - {platform: string, member_id: string, name: string, username: string}
          first_seen_at: number
  GET /api/v1/admin/emotions/{user_id}/{persona_id}:
    required: [user_id, persona_id]
    path: {user_id: integer, persona_id: string}
    200:
      application/json:
        user_id: integer
        name: string
        pseudonym: string
        former_pseudonyms: [string]
        accounts:
        - {platform: string, member_id: string, name: string, username: string}
        persona_id: string
        persona_name: string
        persona_kind:
          one of: [library, own, removed]
        score: integer
        mood:
          one of: [loving, happy, content, neutral, annoyed, angry, furious, cold_war]
        intimacy: integer
        resting_point: integer
        times_angered: integer
        times_hurt: integer
        cold_wars: integer
        thaws_at: number
        talked_at: number
        other_personas: *id007
        arc:
        - {at: number, emotion: string, plutchik: string, valence: number, arousal: number}
        audit:
        - {at: number, place: string, actor: string, action: string}
        messages:
        - {at: number, place: string, by_persona: boolean, in_story: boolean, text: string}
  PUT /api/v1/admin/emotions/{user_id}/{persona_id}:
    required: [user_id, persona_id, score]
    path: {user_id: integer, persona_id: string}
    query:
      score: number
      state:
        one of: [loving, happy, content, neutral, annoyed, angry, furious, cold_war]
    200: &id009
      application/json: *id008
  GET /api/v1/admin/emotions/{user_id}/{persona_id}/ledger:
    required: [user_id, persona_id]
    path: {user_id: integer, persona_id: string}
    query: {before: integer, limit: integer, least_decay: number}
    200:
      application/json:
        items:
        - {id: integer, at: number, rule: string, change: number, score: number, place: string}
        next: string
  POST /api/v1/admin/emotions/{user_id}/{persona_id}/reset:
    required: [user_id, persona_id]
    path: {user_id: integer, persona_id: string}
    200: *id009
  POST /api/v1/admin/personas/new:
    query: {name: string}
    body:
      application/json: {name: string}
    201: &id010
      application/json:
        id: string
        name: string
        label: string
        tagline: string
        bundled: boolean
        server: string
        lorebook_entries: integer
        cut: [string]
        revision: string
  POST /api/v1/admin/personas/{persona_id}/duplicate:
    required: [persona_id]
    path: {persona_id: string}
    body:
      application/json: {name: string}
    201: *id010
  POST /api/v1/admin/personas/{persona_id}/rename:
    required: [persona_id, body]
    path: {persona_id: string}
    body:
      application/json:
        name: string
        revision: string
        required: [name]
    200: *id010
  GET /api/v1/admin/personas/{persona_id}/export:
    required: [persona_id]
    path: {persona_id: string}
    query: {format: string}
    200: {image/png: null}
  DELETE /api/v1/admin/personas/{persona_id}:
    required: [persona_id]
    path: {persona_id: string}
    200:
      application/json: {id: string, name: string, tagline: string, server: string, removed_at: number}
  GET /api/v1/admin/personas/{persona_id}:
    required: [persona_id]
    path: {persona_id: string}
    200: &id014
      application/json:
        format: integer
        id: string
        name: string
        nickname: string
        tagline: string
        voice: string
        scenario: string
        system_prompt: string
        post_history: string
        greetings: [string]
        group_greetings: [string]
        examples:
        - {user: string, reply: string}
        moods: {'*': string}
        tones: {'*': string}
        temperament: &id011 {baseline: number, gain: number, loss: number, forgiveness: number, teasing: number,
          half_life_hours: number}
        tastes: {'*': number}
        reactions:
          enabled: boolean
          emoji:
            '*': [string]
        speech: {voice: string, pace: number}
        interests: [string]
        life:
          interests: [string]
          rhythm: {'*': string}
          up_to: [string]
        milestones:
          '*':
            title: string
            text: string
            kind:
              one of: [story, nickname, keepsake]
            translations:
              '*': {title: string, text: string}
        length_scale: number
        sampler: &id012 {temperature: number, top_p: number, top_k: integer, min_p: number, frequency_penalty: number,
          presence_penalty: number, repetition_penalty: number}
        model: string
        roleplay: boolean
        lines:
          '*':
            '*': [string]
        lorebook: &id013
          name: string
          scan_depth: integer
          token_budget: integer
          recursive_scanning: boolean
          macros_in_recursion: boolean
          nearest_first: boolean
          entries:
          - name: string
            keys: [string]
            secondary_keys: [string]
            secondary_logic:
              one of: [and_any, and_all, not_any, not_all]
            exclude_keys: [string]
            content: string
            enabled: boolean
            constant: boolean
            case_sensitive: boolean
            whole_words: boolean
            use_regex: boolean
            insertion_order: number
            priority: number
            position:
              one of: [before_char, after_char, before_note, after_note, at_depth, before_examples, after_examples]
            depth: integer
            role:
              one of: [system, user, assistant]
            scan_depth: integer
            recursive: boolean
            exclude_recursion: boolean
            prevent_recursion: boolean
            delay_until_recursion: integer
            probability: number
            groups: [string]
            group_weight: number
            group_override: boolean
            group_scoring: boolean
            sticky: integer
            cooldown: integer
            delay: integer
            card_data: object
          card_data: object
        card_data: object
        server: string
        provenance:
          name: string
          order: integer
          card: string
          fields: {'*': string}
          pictures: {'*': string}
          lore: string
        revision: string
  PATCH /api/v1/admin/personas/{persona_id}:
    required: [persona_id, body]
    path: {persona_id: string}
    body:
      application/json: &id016
        name: string
        nickname: string
        tagline: string
        voice: string
        scenario: string
        system_prompt: string
        post_history: string
        greetings: [string]
        group_greetings: [string]
        examples:
        - user: string
          reply: string
          required: [reply]
        moods: {'*': string}
        tones: {'*': string}
        temperament: *id011
        tastes: {'*': number}
        reactions:
          enabled: boolean
          emoji:
            '*': [string]
        speech: {voice: string, pace: number}
        interests: [string]
        life:
          interests: [string]
          rhythm: {'*': string}
          up_to: [string]
        milestones:
          '*':
            title: string
            text: string
            kind:
              one of: [story, nickname, keepsake]
            translations:
              '*':
                title: string
                text: string
                required: [title, text]
            required: [title, text, kind]
        length_scale: number
        sampler: *id012
        model: string
        roleplay: boolean
        lines:
          '*':
            '*': [string]
        lorebook: *id013
        revision: string
    200: *id014
  GET /api/v1/admin/removed-personas:
    200:
      application/json:
        items:
        - {id: string, name: string, tagline: string, server: string, removed_at: number}
  POST /api/v1/admin/personas/{persona_id}/restore: &id015
    required: [persona_id]
    path: {persona_id: string}
    200: *id010
  GET /api/v1/admin/personas/{persona_id}/versions:
    required: [persona_id]
    path: {persona_id: string}
    200:
      application/json:
        items:
        - version: string
          at: number
          reason:
            one of: [original, found, created, edited, imported, pictures, renamed, restored, refused]
          label: string
  GET /api/v1/admin/personas/{persona_id}/versions/{version}:
    required: [version, persona_id]
    path: {version: string, persona_id: string}
    200:
      application/json:
        version: string
        at: number
        reason:
          one of: [original, found, created, edited, imported, pictures, renamed, restored, refused]
        label: string
        text: string
        changes:
        - {label: string, before: string, after: string}
        problem: string
  POST /api/v1/admin/personas/{persona_id}/versions/{version}/restore:
    required: [version, persona_id]
    path: {version: string, persona_id: string}
    200: *id010
  POST /api/v1/admin/personas/{persona_id}/reset: *id015
  GET /api/v1/admin/personas:
    200:
      application/json:
        items:
        - id: string
          name: string
          label: string
          tagline: string
          bundled: boolean
          server: string
          lorebook_entries: integer
          cut: [string]
  POST /api/v1/admin/personas:
    query: {filename: string, into: string, replace: boolean, update: string, copy: boolean, preview: boolean, revision: string}
    body: {application/octet-stream: string}
    201:
      application/json:
        id: string
        name: string
        label: string
        tagline: string
        bundled: boolean
        server: string
        lorebook_entries: integer
        cut: [string]
        outcome:
          one of: [added, updated, unchanged]
        note: string
        changes:
        - {label: string, before: string, after: string}
        twins: [string]
        updatable: [string]
        restored: boolean
        revision: string
        earlier_version: string
        left_out: [string]
        portraits: integer
  POST /api/v1/admin/personas/{persona_id}/preview:
    required: [persona_id, body]
    path: {persona_id: string}
    body:
      application/json:
        edit: *id016
        line: string
        with_changes: boolean
    200:
      application/json:
        fit:
          model: string
          context_tokens: integer
          room: integer
          parts:
          - {name: string, tokens: integer, kept: integer}
          apart:
          - {name: string, tokens: integer, kept: integer}
          lore: {room: integer, spare: integer, tokens: integer, always_on: integer}
          cut: [string]
        lore:
        - {index: integer, name: string, fires: boolean, key: string, why: string}
        lost_translations: [string]
        changes:
        - {label: string, before: string, after: string}
  GET /api/v1/admin/personas/{persona_id}/avatar:
    required: [persona_id]
    path: {persona_id: string}
    200: {image/png: null}
  GET /api/v1/admin/personas/{persona_id}/pictures:
    required: [persona_id]
    path: {persona_id: string}
    200: &id018
      application/json:
        items:
        - name:
            one of: [avatar, loving, happy, content, neutral, annoyed, angry, furious, cold_war, caring]
          digest: string
          own: boolean
  GET /api/v1/admin/personas/{persona_id}/pictures/{name}:
    required: [name, persona_id]
    path: &id017
      name:
        one of: [avatar, loving, happy, content, neutral, annoyed, angry, furious, cold_war, caring]
      persona_id: string
    200: {image/png: null}
  PUT /api/v1/admin/personas/{persona_id}/pictures/{name}:
    required: [name, persona_id]
    path: *id017
    body: {image/*: string}
    200: *id018
  DELETE /api/v1/admin/personas/{persona_id}/pictures/{name}:
    required: [name, persona_id]
    path: *id017
    200: *id018
  GET /api/v1/admin/rules:
    200:
      application/json:
        text: string
        revision: string
        mistakes:
        - {line: integer, message: string}
  PUT /api/v1/admin/rules:
    required: [body]
    body:
      application/json:
        text: string
        revision: string
        required: [text]
    200:
      application/json:
        text: string
        revision: string
        mistakes:
        - {line: integer, message: string}
  DELETE /api/v1/admin/rules:
    query: {revision: string}
    200:
      application/json:
        text: string
        revision: string
        mistakes:
        - {line: integer, message: string}
  POST /api/v1/admin/rules/check:
    required: [body]
    body:
      application/json:
        text: string
        required: [text]
    200:
      application/json:
        mistakes:
        - {line: integer, message: string}
  POST /api/v1/admin/rules/replay:
    required: [body]
    body:
      application/json:
        text: string
        limit: integer
        required: [text]
    200:
      application/json:
        since: number
        messages: {replayed: integer, changed: integer}
        gifts: {replayed: integer, changed: integer}
        scores: {replayed: integer, changed: integer}
        moods: {replayed: integer, changed: integer}
        reproduced: integer
        kinds: {'*': integer}
        blind_spots: [string]
        decisions:
        - user_id: integer
          name: string
          persona_id: string
          persona_name: string
          turn_id: integer
          at: number
          labels: [string]
          differences:
          - {label: string, before: string, after: string}
        bonds:
        - user_id: integer
          name: string
          persona_id: string
          persona_name: string
          before: &id019
            score: integer
            mood:
              one of: [loving, happy, content, neutral, annoyed, angry, furious, cold_war]
          after: *id019
  GET /api/v1/admin/rules/versions:
    200:
      application/json:
        items:
        - id: string
          at: number
          reason:
            one of: [original, found, created, edited, imported, pictures, renamed, restored, refused]
  GET /api/v1/admin/rules/versions/{version}:
    required: [version]
    path: {version: string}
    200:
      application/json: {text: string}
  POST /api/v1/admin/playground:
    required: [body]
    body:
      application/json:
        persona_id: string
        edits: *id016
        rules: string
        hour: integer
        text: string
        gift: string
        score: number
        intimacy: integer
        story: boolean
        greeting: string
        state: string
        history:
        - text: string
          reply: string
          valence: number
          required: [text, reply]
        required: [persona_id]
    200:
      application/json:
        exchange: {text: string, reply: string, valence: number}
        is_stock_line: boolean
        stock_reason: string
        score: integer
        emotion: &id020
          one of: [neutral, happy, excited, grateful, curious, sad, anxious, frustrated, confused, help_seeking,
            info_seeking, validation_seeking, unknown]
        appraisal:
          raw_emotion: *id020
          confidence: number
          gate:
            one of: [NORMAL, CREEPY, CRAZY, KY, BORING]
          risk: integer
          trigger:
            one of: [none, sharing, thanks, compliment, affection, teasing, rudeness, insult, apology]
          intensity: integer
          crisis: boolean
          concern: boolean
          thought: string
          subtext: string
          facts: [string]
          events:
          - what: string
            when: string
            kind:
              any of:
              - one of: [challenge, treat, hard, birthday]
              - one of: [moved, cancelled, over]
          malformed: boolean
          checks: [string]
          doubts:
          - one of: [crisis, hostility, gate]
        decision:
          route:
            one of: [crisis, boundary, cold_war, confusion, cool, normal]
          strategy:
            tone:
              one of: [professional, empathetic, helpful, cheerful, enthusiastic, warm, engaged, reassuring, calm,
                patient, informative, affirming, supportive, reserved, firm, puzzled, dry, curt]
            max_length: integer
            use_memory: boolean
            proactive_question: boolean
            formality:
              one of: [casual, formal]
            emoji_allowed: boolean
          score: number
          delta: number
          mood:
            one of: [loving, happy, content, neutral, annoyed, angry, furious, cold_war]
          intimacy: integer
          reason: string
          rules: [string]
          instructions: [string]
          stock_line: string
          gift_names: [string]
          needs_care: boolean
          is_sore: boolean
          farewell:
            one of: ['', plain, news, asks, worrying]
          loss: string
          story:
            one of: ['', fiction, aside, both]
          opened: integer
          opened_at: number
          met_at: number
          length_lean: integer
        calls:
        - step:
            one of: [appraise, compose, summarise]
          prompt:
          - role:
              one of: [system, user, assistant]
            text: string
            pictures: [string]
          answer: string
          tokens: integer
          error: string
        hand_off: {rule: string, persona_id: string, name: string, reply: string}
        follow_ups: [string]
        coins_added: integer
        state: string
  POST /api/v1/admin/playground/options:
    required: [body]
    body:
      application/json:
        persona_id: string
        edits: *id016
        rules: string
        hour: integer
        required: [persona_id]
    200:
      application/json:
        name: string
        baseline: integer
        day: string
        greetings: [string]
        gifts:
        - id: string
          label: string
          kind:
            one of: [ordinary, romantic, apology, luxury]
          price: integer
          is_in_season: boolean
  GET /api/v1/admin/overview:
    query:
      period:
        one of: [day, week, month]
    200:
      application/json:
        period:
          one of: [day, week, month]
        health:
          status:
            one of: [ok, degraded, failing]
          problems:
          - code:
              one of: [unreachable, timeout, key_refused, out_of_credit, no_such_model, provider_limit, loading,
                not_started, server_error, bad_answer, rejected, too_long, filtered, unusable, nothing_usable, slow_reminder,
                token_limit, server_token_limit, send_refused, no_permission, send_failed, platform_limit, token_refused,
                disconnected, token_in_use, misconfigured, fallback, on_and_off, malformed, rate_limit, flood, crowded,
                late, set_aside, backlog, not_running]
            title: string
            advice: string
            is_now: boolean
            is_outage: boolean
            costs_replies: boolean
            counts: {'*': integer}
            last_at: number
          missed_replies: integer
          stock_lines: integer
          failed_readings: integer
          platforms:
            '*':
              one of: [connected, stopped, disconnected, token_refused, token_in_use, misconfigured]
        messages: integer
        active_people: integer
        gifts: integer
        appeals_made: integer
        appeals_granted: integer
        steps:
        - {start: number, messages: integer}
        crises: integer
        open_turns: integer
        tokens: integer
        tokens_by_purpose: {'*': integer}
        tokens_today: integer
        tokens_today_by_purpose: {'*': integer}
        daily_token_limit: integer
        readings:
          count: integer
          malformed: integer
          unanswered: integer
          median_seconds: number
          p95_seconds: number
          emotions: {'*': integer}
          gates: {'*': integer}
        feedback:
          '*': {up: integer, down: integer, retried: integer}
        appeals:
          '*': {losses: integer, appeals: integer}
        moods: {'*': integer}
  GET /metrics:
    200: {text/plain: string}
  GET /healthz:
    200:
      application/json: {'*': string}
  GET /:
    query:
      period:
        one of: [day, week, month]
  GET /playground:
    query: {persona_id: string}
  GET /fonts/{name}:
    required: [name]
    path:
      name:
        one of: [western.otf, western-bold.otf]
  GET /personas/{persona_id}:
    required: [persona_id]
    path: {persona_id: string}
  GET /personas:
    query:
      sort:
        one of: [name, changed]
      removed: string
  GET /relationships:
    query: *id021
  GET /relationships/{user_id}/{persona_id}:
    required: [user_id, persona_id]
    path: {user_id: integer, persona_id: string}
    query: {before: integer, after: integer, list: string}
  GET /rules: {}
  GET /sign-in:
    query: {then: string}
  POST /sign-in:
    body:
      application/x-www-form-urlencoded: {token: string, then: string}
  GET /sign-in/style.css: {}
  POST /sign-in/again:
    required: [body]
    body:
      application/json:
        token: string
        required: [token]
  GET /session: {}
  POST /sign-out: {}
metrics:
  moodring_messages: []
  moodring_crises: []
  moodring_open_turns: []
  moodring_tokens_today: []
  moodring_daily_token_limit: []
  moodring_bonds: [mood]
  moodring_sampled_messages: []
  moodring_sampled_malformed: []
  moodring_sampled_unanswered: []
  moodring_sampled_emotions: [emotion]
  moodring_sampled_gates: [gate]
  moodring_reply_seconds: [percentile]
  moodring_active_people: []
  moodring_gifts: []
  moodring_appeals_made: []
  moodring_appeals_granted: []
  moodring_tokens_today_by_purpose: [purpose]
  moodring_outage: []
  moodring_missed_replies: []
  moodring_stock_lines: []
  moodring_failed_readings: []
  moodring_fault_now: [code]
  moodring_feedback: [tone, verdict]
personas.cards:
  MAX_CARD_BYTES: 67108864
  Card:
    parameters: {1: persona, 2: lorebook, 3: avatar, 4: left_out, 5: alternate_greetings, 6: portraits, 7: has_guesses}
    required: [persona, lorebook]
    attributes: [alternate_greetings, avatar, has_guesses, is_sprites, left_out, left_out_of, lorebook, lorebook_entries,
      persona, pictures, portraits, portraits_taken]
  export_card:
    parameters: {1: persona, 2: avatar, 3: portraits}
    required: [persona, avatar]
  read_card:
    parameters: {1: data, 2: filename}
    required: [data, filename]
