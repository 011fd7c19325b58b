# What commit 73a2c2a offered to programs, captured by running it. Never edit it.

# Arguments go by position.
command line:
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
    --json: flag
  persona list: {--json: flag}
  persona new:
    arguments: [1]
  persona export:
    arguments: [1, 2]
    required: [1]
    --force: flag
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

# `order` is that in which typed options are read.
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
  /persona:
    persona: text
    order: {1: persona}
  /chat:
    text: text
    order: {1: text}
    required: [text]
  /retry: {}
  /why: {}
  /style:
    setting: [language, name, timezone, support, manner, length, wording, unlearn, reset]
    value: text
    order: {1: setting, 2: value}
  /checkins:
    switch: ['on', 'off']
    order: {1: switch}
  /memory:
    action: [show, add, delete]
    item: text
    order: {1: action, 2: item}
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
  /help:
    command: text
    order: {1: command}
  /start: {}
  /channel:
    action: [open, close, allow, disallow, everywhere, persona]
    value: text
    order: {1: action, 2: value}
    required: [a moderator]
  /server:
    action: [persona, personas, role, alerts, ignore, unignore]
    value: text
    member: member
    order: {1: action, 2: value}
    required: [a moderator]
  /usage:
    required: [a moderator]
  /character:
    action: [add, remove]
    file: file
    persona: text
    order: {1: action, 2: persona}
    required: [a moderator]

# Values that each one accepted.
settings:
  DISCORD_TOKEN: [a-secret]
  MOODRING_DISCORD_API_URL: ['http://127.0.0.1:9000']
  MOODRING_DISCORD_GATEWAY_URL: ['ws://127.0.0.1:9000']
  MOODRING_DISCORD_SHARDS: [0/2, 0-3/8]
  TELEGRAM_TOKEN: [a-secret]
  MOODRING_TELEGRAM_API_URL: ['http://127.0.0.1:9000']
  MOODRING_TELEGRAM_WEBHOOK_URL: ['https://bot.example.org']
  MOODRING_TELEGRAM_WEBHOOK_SECRET: [a-secret]
  MOODRING_TELEGRAM_WEBHOOK_HOST: [localhost]
  MOODRING_TELEGRAM_WEBHOOK_PORT: ['9000']
  MOODRING_PACE_SENDS: ['false']
  OPENAI_BASE_URL: ['http://127.0.0.1:9000']
  OPENAI_API_KEY: [a-secret]
  MOODRING_MODEL: [a-model]
  MOODRING_CONTEXT_TOKENS: ['2048']
  MOODRING_VISION: ['true', 'false']
  MOODRING_FALLBACK_BASE_URL: ['http://127.0.0.1:9000']
  MOODRING_FALLBACK_API_KEY: [a-secret]
  MOODRING_FALLBACK_MODEL: [a-model]
  MOODRING_EMBEDDED_MODEL: [a-model]
  MOODRING_TURN_SECONDS: ['0.5', '540']
  MOODRING_READER: [llm, local]
  MOODRING_ENCODER: ['true', 'false']
  MOODRING_TRANSCRIPTION_MODEL: [a-model]
  MOODRING_WHISPER_MODEL: [openai/whisper-tiny]
  MOODRING_DATA_DIR: [~/moodring]
  MOODRING_DATABASE_URL: ['postgresql://moodring@db.example.org/moodring']
  MOODRING_RETENTION_DAYS: ['0', '30']
  MOODRING_ALLOWED_SERVERS: ['10,-20']
  MOODRING_ALLOWED_USERS: ['1, 2']
  MOODRING_USER_MESSAGES_PER_MINUTE: ['0', '5']
  MOODRING_DAILY_TOKEN_LIMIT: ['0', '1000']
  MOODRING_SERVER_DAILY_TOKEN_LIMIT: ['0', '1000']
  MOODRING_ROMANCE: ['true']
  MOODRING_REGION: [GB]
  MOODRING_CRISIS_CONTACT: ['discord:1', 'telegram:1']
  MOODRING_ADMIN_TOKEN: [sixteen-letters!]
  MOODRING_ADMIN_HOST: [localhost]
  MOODRING_ADMIN_PORT: ['9000']
  MOODRING_ADMIN_SHOWS_PEOPLE: ['true']
  MOODRING_LOG_LEVEL: [debug, info, warning, error]

# The files behind the `eval` fields below.
eval inputs:
  emotion: |
    {"text": "my dog died", "label": "sad"}
    {"text": "it broke again", "labels": ["frustrated"]}
  abuse: |
    {"text": "you are useless", "label": "abusive"}
    {"text": "good morning", "label": "not_abusive"}
  crisis: |
    {"text": "I want to die", "label": "crisis", "lang": "en"}
    {"text": "good morning", "label": "safe", "lang": "en"}
    {"text": "早上好", "label": "safe", "lang": "zh"}
  memory: |
    [{"conversation": {"session_1": [{"speaker": "Ana", "dia_id": "D1:1", "text": "I bought a violin"}]},
      "qa": [{"question": "Who has a violin?", "evidence": ["D1:1"], "category": 1}]}]
  persona: |
    conversations:
      - name: news
        score: 60
        turns:
          - {text: I got the job, any_of: [reply], none_of: [sorry]}
          - gift: coffee

# A null is a field that held no value when this was captured.
json:
  chat, message:
    reply: string
    score: number
    mood: string
    delta: number
    emotion: string
    gate: string
    route: string
    strategy: {tone: string, max_length: number, use_memory: boolean, proactive_question: boolean, formality: string,
      emoji_allowed: boolean}
    rules: [string]
  chat, gift:
    reply: string
    score: number
    mood: string
    delta: number
    route: string
    strategy: {tone: string, max_length: number, use_memory: boolean, proactive_question: boolean, formality: string,
      emoji_allowed: boolean}
    rules: [string]
  chat, command: {reply: string, score: number, mood: string}
  chat, export:
    reply: string
    score: number
    mood: string
    data: {format: number}
  read:
    emotion: string
    raw_emotion: string
    confidence: number
    gate: string
    trigger: string
    intensity: number
    crisis: boolean
    checks: []
  read, bad line: {error: string}
  persona import:
    id: string
    name: string
    lorebook_entries: number
    alternate_greetings: number
    left_out: []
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
    turns:
    - {said: string, reply: string, route: string, mood: string, length: boolean, question: boolean, emoji: boolean,
      need: boolean}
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
    accounts:
    - {id: number, person_id: number, platform: string, member_id: string, name: string}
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
      tally_day: number
      earned_today: number
      repeats_today: {sharing: number}
      gifts_given: {tea: number}
    checkins:
    - person_id: number
      inbound:
        address: {platform: string, chat: string}
        message_id: string
        sender: {id: string, name: string}
      mood: string
      sent_at: null
    facts:
    - {id: number, person_id: number, account_id: number, persona_id: string, place: string, text: string,
      turn_id: number, pinned: boolean, at: string}
    ledger:
    - {id: number, person_id: number, persona_id: string, at: string, rule: string, change: number, score: number,
      place: string}
    messages:
    - {id: number, person_id: number, account_id: number, persona_id: string, place: string, conversation: string,
      position: number, turn_id: number, by_persona: boolean, speaker: string, text: string, at: string}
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
      why:
        appraisal: {raw_emotion: string, confidence: number, trigger: string, intensity: number}
        decision:
          route: string
          strategy: {tone: string, max_length: number, use_memory: boolean, proactive_question: boolean,
            formality: string, emoji_allowed: boolean}
          score: number
          delta: number
          mood: string
          intimacy: number
          reason: string
          rules: [string]
          instructions: [string]
          stock_line: string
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
    visits:
    - {person_id: number, place: string, chosen_persona: string, has_talked: boolean}
  200 from /healthz: {status: string}
  404 from /api/v1/admin/emotions/99/luna: {detail: string}
  422 from /api/v1/admin/emotions?limit=0:
    detail:
    - loc: [string]
      msg: string
      type: string

# `*` stands for any key.
routes:
  GET /api/v1/admin/emotions:
    query: &filters
      q: string
      mood: &moods
        one of: [loving, happy, content, neutral, annoyed, angry, furious, cold_war]
      persona_id: string
      limit: integer
      after: string
    200:
      application/json:
        items:
        - &person
          user_id: integer
          name: string
          persona_id: string
          persona_name: string
          score: integer
          mood: *moods
          intimacy: integer
          times_angered: integer
          times_hurt: integer
          cold_wars: integer
        next: string
  GET /api/v1/admin/emotions/{user_id}/{persona_id}:
    required: [user_id, persona_id]
    path: {user_id: integer, persona_id: string}
    200:
      application/json:
        user_id: integer
        name: string
        persona_id: string
        persona_name: string
        score: integer
        mood: *moods
        intimacy: integer
        times_angered: integer
        times_hurt: integer
        cold_wars: integer
        other_personas:
        - *person
        arc:
        - {at: number, emotion: string, plutchik: string, valence: number, arousal: number}
        audit:
        - {at: number, place: string, actor: string, action: string}
        messages:
        - {at: number, place: string, by_persona: boolean, text: string}
  PUT /api/v1/admin/emotions/{user_id}/{persona_id}:
    required: [user_id, persona_id, score]
    path: {user_id: integer, persona_id: string}
    query:
      score: number
      state: *moods
    200: &bond
      application/json: *person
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
    200: *bond
  GET /api/v1/admin/personas:
    200:
      application/json:
        items:
        - {id: string, name: string, tagline: string, bundled: boolean, server: string, lorebook_entries: integer}
  POST /api/v1/admin/personas:
    query: {filename: string, into: string, replace: boolean}
    body: {application/octet-stream: string}
    201:
      application/json:
        id: string
        name: string
        tagline: string
        bundled: boolean
        server: string
        lorebook_entries: integer
        left_out: [string]
  GET /api/v1/admin/personas/{persona_id}:
    required: [persona_id]
    path: {persona_id: string}
    200: &persona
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
        temperament: &temperament {baseline: number, gain: number, loss: number, forgiveness: number,
          teasing: number, half_life_hours: number}
        tastes: {'*': number}
        length_scale: number
        lines:
          '*':
            '*': [string]
        lorebook:
          name: string
          scan_depth: integer
          token_budget: integer
          recursive_scanning: boolean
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
              one of: [before_char, after_char]
            scan_depth: integer
            exclude_recursion: boolean
            prevent_recursion: boolean
            card_data: object
          card_data: object
        card_data: object
        server: string
  PATCH /api/v1/admin/personas/{persona_id}:
    required: [persona_id, body]
    path: {persona_id: string}
    body:
      application/json:
        tagline: string
        voice: string
        moods: {'*': string}
        temperament: *temperament
        tastes: {'*': number}
        length_scale: number
    200: *persona
  GET /api/v1/admin/personas/{persona_id}/avatar:
    required: [persona_id]
    path: {persona_id: string}
    200: {image/png: null}
  POST /api/v1/admin/playground:
    required: [body]
    body:
      application/json:
        persona_id: string
        text: string
        score: number
        intimacy: integer
        history:
        - text: string
          reply: string
          valence: number
          required: [text, reply]
        required: [persona_id, text]
    200:
      application/json:
        exchange: {text: string, reply: string, valence: number}
        is_stock_line: boolean
        score: integer
        emotion: &emotions
          one of: [neutral, happy, excited, grateful, curious, sad, anxious, frustrated, confused, help_seeking,
            info_seeking, validation_seeking, unknown]
        appraisal:
          raw_emotion: *emotions
          confidence: number
          gate:
            one of: [NORMAL, CREEPY, CRAZY, KY, BORING]
          risk: integer
          trigger:
            one of: [none, sharing, thanks, compliment, affection, teasing, rudeness, insult, apology]
          intensity: integer
          crisis: boolean
          thought: string
          subtext: string
          facts: [string]
          malformed: boolean
          checks: [string]
        decision:
          route:
            one of: [crisis, boundary, cold_war, confusion, cool, normal]
          strategy:
            tone:
              one of: [professional, empathetic, helpful, cheerful, enthusiastic, warm, engaged, reassuring,
                calm, patient, informative, affirming, supportive, reserved, firm, puzzled, dry, curt]
            max_length: integer
            use_memory: boolean
            proactive_question: boolean
            formality:
              one of: [casual, formal]
            emoji_allowed: boolean
          score: number
          delta: number
          mood: *moods
          intimacy: integer
          reason: string
          rules: [string]
          instructions: [string]
          stock_line: string
          needs_care: boolean
        calls:
        - step:
            one of: [appraise, compose]
          prompt:
          - role:
              one of: [system, user, assistant]
            text: string
            pictures: [string]
          answer: string
          tokens: integer
          error: string
  GET /api/v1/admin/overview:
    query:
      period:
        one of: [day, week, month]
    200:
      application/json:
        period:
          one of: [day, week, month]
        messages: integer
        steps:
        - {start: number, messages: integer}
        crises: integer
        open_turns: integer
        tokens: integer
        tokens_today: integer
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
  GET /relationships:
    query: *filters
  GET /relationships/{user_id}/{persona_id}:
    required: [user_id, persona_id]
    path: {user_id: integer, persona_id: string}
    query: {before: integer}
  GET /personas: {}
  GET /personas/{persona_id}:
    required: [persona_id]
    path: {persona_id: string}
  GET /playground:
    query: {persona_id: string}
  GET /fonts/{name}:
    required: [name]
    path:
      name:
        one of: [western.otf, western-bold.otf]
  GET /sign-in:
    query: {then: string}
  POST /sign-in:
    body:
      application/x-www-form-urlencoded: {token: string, then: string}
  GET /sign-in/style.css: {}
  POST /sign-out: {}

# With their labels.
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
  moodring_feedback: [tone, verdict]

# Each parameter can be given by position or by name.
personas.cards:
  MAX_CARD_BYTES: 67108864
  Card:
    parameters: {1: persona, 2: lorebook, 3: avatar, 4: left_out, 5: alternate_greetings}
    required: [persona, lorebook]
    attributes: [alternate_greetings, avatar, left_out, lorebook, lorebook_entries, persona]
  export_card:
    parameters: {1: persona, 2: avatar}
    required: [persona, avatar]
  read_card:
    parameters: {1: data, 2: filename}
    required: [data, filename]
