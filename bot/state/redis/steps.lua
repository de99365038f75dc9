-- Each function of `steps` is atomic. Times are in milliseconds, on Redis's clock, so workers' clocks do not matter.
--
-- lane:QUEUE LANE  list of bodies, oldest first
-- ready:QUEUE      stream of the lanes whose first body can be claimed; its group's pending entries are the claims
-- later:QUEUE      sorted set of postponed lanes, by when they are due
-- A lane that is not empty is named in exactly one of the last two.
-- wakeups          capped stream of the queues that became ready; not pub/sub, which new ACL users are denied
--
-- Redis does not roll back a script that fails. It raises out-of-memory and read-only errors only before a script's
-- first write, and `find_denied_command` finds ACL errors before it too, so a step runs completely or not at all.

local prefix = ARGV[1]
local FORMAT = 1
local GROUP = 'workers'
local MAX_WAKEUPS, WAKEUP_TTL, PROBE_TTL = 1000, 60 * 1000, 1000
local steps = {}

local function key(...)
  return prefix .. table.concat({ ... }, ':')
end

local function lane_key(queue, lane)
  return key('lane', queue .. ' ' .. lane) -- both may hold colons
end

local function now()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

local function use_key(name, keep)
  return redis.call('SET', key('seen', name), 1, 'NX', 'PX', keep)
end

local function make_ready(queue, lane)
  if redis.call('EXISTS', key('ready', queue)) == 0 then
    redis.call('XGROUP', 'CREATE', key('ready', queue), GROUP, 0, 'MKSTREAM')
  end
  redis.call('XADD', key('ready', queue), '*', 'lane', lane)
  redis.call('XADD', key('wakeups'), 'MAXLEN', '~', MAX_WAKEUPS, '*', 'queue', queue)
  redis.call('PEXPIRE', key('wakeups'), WAKEUP_TTL)
end

local function append(queue, lane, body)
  redis.call('HINCRBY', key('lengths'), queue, 1)
  if redis.call('RPUSH', lane_key(queue, lane), body) == 1 then
    make_ready(queue, lane)
  end
end

local function holds(queue, worker, ticket)
  return redis.call('EXISTS', key('ready', queue)) == 1
    and #redis.call('XPENDING', key('ready', queue), GROUP, ticket, ticket, 1, worker) == 1
end

local function may_change(queue, lane, worker, ticket)
  return holds(queue, worker, ticket) and redis.call('EXISTS', lane_key(queue, lane)) == 1 -- it may have been evicted
end

local function let_go(queue, ticket)
  redis.call('XACK', key('ready', queue), GROUP, ticket)
  redis.call('XDEL', key('ready', queue), ticket)
end

-- Each start of a worker is a new consumer, and Redis would remember them all.
local function forget_idle_consumers(ready, idle)
  for _, fields in ipairs(redis.call('XINFO', 'CONSUMERS', ready, GROUP)) do
    if fields[4] == 0 and fields[6] > idle then -- pending, idle
      redis.call('XGROUP', 'DELCONSUMER', ready, GROUP, fields[2])
    end
  end
end

function steps.add(name, keep, queue, lane, body)
  if not use_key(name, keep) then return 0 end
  append(queue, lane, body)
  return 1
end

function steps.claim(queue, worker, most, stale, ...)
  -- A write that changes nothing. It fails on a demoted primary, whose queue could otherwise look empty for ever.
  redis.call('ZREM', key('later', queue), '')
  local ready, later, jobs = key('ready', queue), key('later', queue), {}
  most = tonumber(most)
  for _, lane in ipairs(redis.call('ZRANGEBYSCORE', later, 0, now(), 'LIMIT', 0, most)) do
    redis.call('ZREM', later, lane)
    make_ready(queue, lane)
  end
  -- An idle worker must write nothing: each write waits for the disk.
  if redis.call('XLEN', ready) == 0 then return jobs end

  local function take(entries)
    for _, entry in ipairs(entries) do
      local lane = entry[2][2]
      local body = redis.call('LINDEX', lane_key(queue, lane), 0)
      if body then
        table.insert(jobs, { entry[1], lane, body })
      else
        let_go(queue, entry[1]) -- Redis evicted the lane
      end
    end
  end

  for _, ticket in ipairs({ ... }) do
    if holds(queue, worker, ticket) then
      redis.call('XCLAIM', ready, GROUP, worker, math.floor(stale / 20), ticket, 'JUSTID') -- not if just renewed
    end
  end
  if most > 0 then
    for _, claim in ipairs(redis.call('XPENDING', ready, GROUP, 'IDLE', stale, '-', '+', most)) do
      take(redis.call('XCLAIM', ready, GROUP, worker, 0, claim[1]))
    end
  end
  if #jobs < most then
    local fresh = redis.call('XREADGROUP', 'GROUP', GROUP, worker, 'COUNT', most - #jobs, 'STREAMS', ready, '>')
    if fresh then take(fresh[1][2]) end
  end
  forget_idle_consumers(ready, 3600 * 1000)
  return jobs
end

function steps.amend(queue, lane, worker, ticket, body)
  if not may_change(queue, lane, worker, ticket) then return 0 end
  redis.call('LSET', lane_key(queue, lane), 0, body)
  return 1
end

function steps.postpone(queue, lane, worker, ticket, body, wait)
  if steps.amend(queue, lane, worker, ticket, body) == 0 then return 0 end
  let_go(queue, ticket)
  redis.call('ZADD', key('later', queue), now() + wait, lane)
  return 1
end

function steps.finish(queue, lane, worker, ticket, ...)
  if not may_change(queue, lane, worker, ticket) then return 0 end
  let_go(queue, ticket)
  redis.call('LPOP', lane_key(queue, lane))
  if redis.call('HINCRBY', key('lengths'), queue, -1) == 0 then
    redis.call('HDEL', key('lengths'), queue)
  end
  if redis.call('EXISTS', lane_key(queue, lane)) == 1 then
    make_ready(queue, lane)
  end
  local following = { ... }
  for first = 1, #following, 3 do
    append(unpack(following, first, first + 2))
  end
  return 1
end

-- A board is a sorted set of "NUMBER EXPIRES BODY", by number.
local function is_expired(note)
  return tonumber(string.match(note, ' (%d+)')) <= now()
end

function steps.pin(name, keep_key, board, body, keep)
  if not use_key(name, keep_key) then return 0 end
  board = key('board', board)
  local number = redis.call('INCR', key('notes'))
  redis.call('ZADD', board, number, string.format('%d %d %s', number, now() + keep, body))
  redis.call('PEXPIRE', board, keep)
  while redis.call('ZCARD', board) > 1 and is_expired(redis.call('ZRANGE', board, 0, 0)[1]) do
    redis.call('ZPOPMIN', board)
  end
  return 1
end

function steps.read(board, after)
  local notes = {}
  for _, note in ipairs(redis.call('ZRANGEBYSCORE', key('board', board), '(' .. after, '+inf')) do
    if not is_expired(note) then table.insert(notes, note) end
  end
  return notes
end

-- A tally is a list of the times at which its marks were made and expire, newest first.
function steps.mark(name, keep)
  local tally = key('tally', name)
  redis.call('LPUSH', tally, string.format('%d %d', now() + 1, now() + 1 + keep)) -- rounded up, to be safe
  redis.call('PEXPIRE', tally, keep + 1)
  while redis.call('LLEN', tally) > 1 and is_expired(redis.call('LINDEX', tally, -1)) do
    redis.call('RPOP', tally)
  end
end

function steps.age(name, nth)
  local mark = redis.call('LINDEX', key('tally', name), nth - 1)
  return mark and not is_expired(mark) and math.max(0, now() - string.match(mark, '%d+'))
end

function steps.hold_lease(name, holder, keep)
  if (redis.call('GET', key('lease', name)) or holder) ~= holder then return 0 end
  redis.call('SET', key('lease', name), holder, 'PX', keep)
  return 1
end

function steps.release_lease(name, holder)
  if redis.call('GET', key('lease', name)) == holder then
    redis.call('DEL', key('lease', name))
  end
end

function steps.check_writable()
  redis.call('SET', key('probe'), 1, 'PX', PROBE_TTL)
end

-- Every command of the steps that write more than once, with sample arguments. Redis 6.2 has no acl_check_cmd.
local function find_denied_command()
  local lane, ready, later = lane_key('q', 'l'), key('ready', 'q'), key('later', 'q')
  local lengths, board, wakeups = key('lengths'), key('board', 'b'), key('wakeups')
  local commands = {
    { 'TIME' }, { 'SET', key('seen', 'k'), 1 }, { 'INCR', key('notes') },
    { 'HINCRBY', lengths, 'q', 1 }, { 'HDEL', lengths, 'q' },
    { 'EXISTS', lane }, { 'RPUSH', lane, '' }, { 'LPOP', lane }, { 'LINDEX', lane, 0 }, { 'LSET', lane, 0, '' },
    { 'XADD', ready, '*', 'lane', '' }, { 'XLEN', ready }, { 'XACK', ready, GROUP, 0 }, { 'XDEL', ready, 0 },
    { 'XGROUP', 'CREATE', ready, GROUP, 0 }, { 'XGROUP', 'DELCONSUMER', ready, GROUP, 'w' },
    { 'XPENDING', ready, GROUP }, { 'XCLAIM', ready, GROUP, 'w', 0, 0 }, { 'XINFO', 'CONSUMERS', ready, GROUP },
    { 'XREADGROUP', 'GROUP', GROUP, 'w', 'STREAMS', ready, '>' },
    { 'ZADD', later, 0, '' }, { 'ZREM', later, '' }, { 'ZRANGEBYSCORE', later, 0, 0 },
    { 'PEXPIRE', board, 1 }, { 'ZCARD', board }, { 'ZRANGE', board, 0, 0 }, { 'ZPOPMIN', board },
    { 'XADD', wakeups, '*', 'queue', '' },
  }
  for _, command in ipairs(redis.acl_check_cmd and commands or {}) do
    if not redis.acl_check_cmd(unpack(command)) then return table.concat(command, ' ') end
  end
end

local CHECKS_PERMISSIONS = { add = true, claim = true, postpone = true, finish = true, pin = true, check_writable = true }

-- The first format leaves this key unset.
local format = tonumber(redis.call('GET', key('format')) or 1)
if format > FORMAT then
  return redis.error_reply('its data was written by a newer faultbot, in format ' .. format .. '. Upgrade faultbot')
end

local denied = CHECKS_PERMISSIONS[ARGV[2]] and find_denied_command()
if denied then
  return redis.error_reply('NOPERM the ACL user may not run ' .. denied)
end

return steps[ARGV[2]](unpack(ARGV, 3))
