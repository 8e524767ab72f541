#include "mapper/run/publish.hpp"

#include "io/cancel.hpp"

namespace xmlmap {

void publish_run(const RunOptions& options, const Summary& summary, Rejects& rejects,
                 const std::function<void()>& publish_data) {
  rejects.finish();
  const auto publish = [&] {
    stop_if_cancelled(options.cancel());
    rejects.publish_with(publish_data);
  };
  options.around_publishing ? options.around_publishing(summary, publish) : publish();
}

}  // namespace xmlmap
