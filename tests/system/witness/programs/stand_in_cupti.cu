// A stand-in for CUPTI. As with the real one, there is one subscriber, and the first copy in a process keeps the
// driver. The calls' names come from the real library, which REAL_CUPTI names.

#include <cupti.h>
#include <dlfcn.h>

#include <set>

namespace {

CUpti_CallbackFunc subscriber = nullptr;
std::set<std::pair<int, unsigned>> enabled_calls;
std::set<int> enabled_domains;

void pass_on(void*, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (subscriber != nullptr && (enabled_domains.count(domain) > 0 || enabled_calls.count({domain, id}) > 0))
    subscriber(nullptr, domain, id, data);
}

CUpti_CallbackFunc* drivers_tool() {
  const CUuuid table_for_tools{{'\x2C', '\x8E', '\x0A', '\xD8', '\x07', '\x10', '\xAB', '\x4E', '\x90', '\xDD', '\x54',
                                '\x71', '\x9F', '\xE5', '\xF7', '\x4B'}};
  const void* table = nullptr;
  void* get_table = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuGetExportTable");
  reinterpret_cast<decltype(&cuGetExportTable)>(get_table)(&table, &table_for_tools);
  return static_cast<CUpti_CallbackFunc*>(const_cast<void*>(table));
}

}  // namespace

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* handle, CUpti_CallbackFunc callback, void*) {
  static auto* const tool = drivers_tool();
  if (subscriber != nullptr || (*tool != nullptr && *tool != pass_on))
    return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  *tool = pass_on;
  subscriber = callback;
  *handle = reinterpret_cast<CUpti_SubscriberHandle>(&subscriber);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle) {
  subscriber = nullptr;
  enabled_calls.clear();
  enabled_domains.clear();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  enabled_calls.insert({domain, id});
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain) {
  enabled_domains.insert(domain);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char** name) {
  static void* const real = dlsym(dlopen(REAL_CUPTI, RTLD_LAZY), "cuptiGetCallbackName");
  return reinterpret_cast<decltype(&cuptiGetCallbackName)>(real)(domain, id, name);
}
