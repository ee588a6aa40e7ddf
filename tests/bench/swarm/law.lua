-- law.js, in Lua.
local RANGE_SQUARED <const>, CONE_SQUARED <const> = 768.0 * 768, 0.9 * 0.9
local BLEND <const>, RADIUS_SQUARED <const> = 0.05, 16.0 * 16
local sqrt, pack, unpack = math.sqrt, string.pack, string.unpack
local xs, ys = {}, {}
local lefts, tops, rights, bottoms = {}, {}, {}, {}

local function isClear(x, y, dx, dy, target)
  local xs, ys, lefts, tops, rights, bottoms = xs, ys, lefts, tops, rights, bottoms
  local minX, maxX = dx < 0 and x + dx or x, dx < 0 and x or x + dx
  local minY, maxY = dy < 0 and y + dy or y, dy < 0 and y or y + dy
  for wall = 1, #lefts do
    if lefts[wall] <= maxX and rights[wall] >= minX and tops[wall] <= maxY and bottoms[wall] >= minY then
      local first = dx * ((dx * dy > 0 and bottoms[wall] or tops[wall]) - y) - dy * (lefts[wall] - x)
      local second = dx * ((dx * dy > 0 and tops[wall] or bottoms[wall]) - y) - dy * (rights[wall] - x)
      if first * second <= 0 then return false end
    end
  end
  local lengthSquared = dx * dx + dy * dy
  for body = 1, #xs do
    local bx, by = xs[body] - x, ys[body] - y
    local along = bx * dx + by * dy
    if along > 0 and body ~= target then
      local outside = bx * bx + by * by - RADIUS_SQUARED
      local discriminant = along * along - lengthSquared * outside
      if outside > 0 and discriminant >= 0 and outside <= along + sqrt(discriminant) then return false end
    end
  end
  return true
end

-- Returns the direction to steer along, or 0, 0.
function steer(x, y, forwardX, forwardY)
  local xs, ys, hidden = xs, ys, 0.0
  while true do
    local best, target = RANGE_SQUARED, 0
    for body = 2, #xs do
      local dx, dy = xs[body] - x, ys[body] - y
      local ahead = dx * forwardX + dy * forwardY
      if ahead > 0 then
        local squared = dx * dx + dy * dy
        if squared < best and ahead * ahead >= CONE_SQUARED * squared and squared > hidden then
          best, target = squared, body
        end
      end
    end
    if target == 0 then return 0, 0 end
    local dx, dy = xs[target] - x, ys[target] - y
    if isClear(x, y, dx, dy, target) then
      local distance = sqrt(best)
      return forwardX + (dx / distance) * BLEND, forwardY + (dy / distance) * BLEND
    end
    hidden = best
  end
end

-- Every rocket in one call, with the numbers packed as doubles both ways.
function steerAll(rockets)
  local steer, directions, count = steer, {}, 0
  for at = 1, #rockets, 32 do
    count = count + 1
    directions[count] = pack("dd", steer(unpack("dddd", rockets, at)))
  end
  return table.concat(directions)
end

function setBody(body, x, y)
  xs[body + 1], ys[body + 1] = x + 0.0, y + 0.0
end

function addWall(x, y, width, height)
  local wall = #lefts + 1
  lefts[wall], tops[wall], rights[wall], bottoms[wall] = x, y, x + width, y + height
end
