-- Argo CD's health check for every reviewbudget.io kind. It agrees with kstatus:
-- a hold is a decision, not a failure, so a held item is Healthy.

---@class Condition
---@field type string
---@field status string
---@field reason string
---@field message? string

---@class Object
---@field metadata {generation: integer}
---@field status? {observedGeneration?: integer, conditions?: Condition[]}

---@type Object
local object = obj
local status = object.status or {}

---@type table<string, Condition>
local conditions = {}
for _, condition in ipairs(status.conditions or {}) do
  conditions[condition.type] = condition
end

---@param health string
---@param condition Condition
---@return {status: string, message: string}
local function answer(health, condition)
  if (condition.message or "") == "" then
    return { status = health, message = condition.reason }
  end
  return { status = health, message = condition.reason .. ": " .. condition.message }
end

if status.observedGeneration ~= object.metadata.generation or conditions.Ready == nil then
  return { status = "Progressing", message = "Waiting for the operator" }
end
if conditions.Stalled ~= nil and conditions.Stalled.status == "True" then
  return answer("Degraded", conditions.Stalled)
end
if conditions.Ready.status ~= "True" then
  return answer("Progressing", conditions.Ready)
end
return answer("Healthy", conditions.Admitted or conditions.InUse or conditions.Open or conditions.Ready)
