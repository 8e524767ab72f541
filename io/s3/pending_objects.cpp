#include "io/s3/pending_objects.hpp"

#include <map>

#include "io/files/staging_folder.hpp"
#include "io/files/stored_file.hpp"
#include "io/s3/download.hpp"
#include "io/s3/exchange.hpp"
#include "io/s3/upload.hpp"

namespace xmlmap::s3 {
namespace {

class UploadSink final : public ByteSink {
 public:
  explicit UploadSink(Upload& upload) : upload_(upload) {}
  void write(std::string_view bytes) override { upload_.write(bytes); }
  void finish() override { upload_.finish(); }

 private:
  Upload& upload_;
};

void copy_all(ByteSource& source, Upload& upload) {
  std::vector<char> buffer(256 << 10);
  while (const std::size_t got = source.read(buffer)) upload.write({buffer.data(), got});
  upload.finish();
}

}  // namespace

struct PendingObject {
  Upload upload;
  std::string staged;
  bool is_known_to_be_new = false;
  std::unique_ptr<Upload> old;  ///< writes again what it replaces
};

struct PendingObjects::State {
  State(const std::string& first, const std::filesystem::path& temp_dir, const std::atomic<bool>* cancel)
      : context(Settings(first), temp_dir, cancel) {}

  UploadContext context;
  std::map<std::string, PendingObject> objects;
  std::vector<std::string> removals;
  std::optional<StagingFolder> staging;

  PendingObject& add(const std::string& address) {
    constexpr std::size_t longest_key = 1024;
    Address parsed(address);
    if (parsed.is_prefix()) throw Error(ErrorCode::io, {address}, "is a prefix", "name an object to write");
    if (parsed.key.size() > longest_key) {
      throw Error(ErrorCode::io, {address}, "a key can have 1,024 bytes at most", "choose a shorter name");
    }
    const auto [entry, is_new] = objects.try_emplace(address, PendingObject{.upload = {context, std::move(parsed)}});
    if (!is_new)
      throw Error(ErrorCode::data, {address}, "would be written twice", "give each output a name of its own");
    return entry->second;
  }

  void keep_old_one(const std::string& address, PendingObject& object) {
    std::unique_ptr<Download> old;
    try {
      old = download(address);
    } catch (const Error&) {
      // Credentials that may only write are enough for a run that succeeds.
      return;
    }
    object.is_known_to_be_new = !old;
    if (old) copy_all(*old, *(object.old = std::make_unique<Upload>(context, Address(address))));
  }

  void delete_object(const std::string& address) const {
    HttpSession session(nullptr);
    Exchange exchange(session, context.settings, {.method = "DELETE", .address = Address(address)});
    if (!exchange.succeeds()) throw exchange.error("cannot remove");
  }

  bool take_back(const std::string& address, const PendingObject& object) const {
    try {
      if (object.old) object.old->commit();
      if (object.is_known_to_be_new) delete_object(address);
      return object.old || object.is_known_to_be_new;
    } catch (const Error&) {
      return false;
    }
  }
};

PendingObjects::PendingObjects(const std::string& first, const std::filesystem::path& temp_dir,
                               const std::atomic<bool>* cancel) {
  // A wrong address is refused before any other message can quote it.
  state_ = std::make_unique<State>(Address(first).text(), temp_dir, cancel);
}

PendingObjects::~PendingObjects() {
  // A part that arrived after the abort would stay in the store.
  state_->context.pool.reset();
  for (auto& [address, object] : state_->objects) {
    object.upload.abort();
    if (object.old) object.old->abort();
  }
}

std::unique_ptr<ByteSink> PendingObjects::create(const std::string& address) {
  return std::make_unique<UploadSink>(state_->add(address).upload);
}

std::filesystem::path PendingObjects::stage(const std::string& address) {
  if (!state_->staging) {
    StagingFolder::sweep(state_->context.spool.folder());
    state_->staging.emplace(state_->context.spool.folder());
  }
  return state_->add(address).staged = state_->staging->new_path();
}

void PendingObjects::remove(const std::string& address) { state_->removals.push_back(address); }

void PendingObjects::expect_version(const std::string& address, std::string version) {
  state_->objects.at(address).upload.expect_version(std::move(version));
}

void PendingObjects::get_ready(bool keeps_old_ones) {
  for (auto& [address, object] : state_->objects) {
    if (!object.staged.empty()) {
      StoredFile file(object.staged, nullptr);
      copy_all(file, object.upload);
    }
    object.upload.finish();
    if (keeps_old_ones) state_->keep_old_one(address, object);
  }
}

void PendingObjects::put_in_place() {
  RequestPool& pool = *state_->context.pool;
  for (auto& entry : state_->objects) pool.submit([&entry] { entry.second.upload.commit(); });
  pool.wait();
  for (const std::string& address : state_->removals) pool.submit([&] { state_->delete_object(address); });
  pool.wait();
}

std::vector<std::string> PendingObjects::take_back() {
  std::vector<std::string> stuck;
  for (const auto& [address, object] : state_->objects) {
    const Upload::State state = object.upload.state();
    if (state == Upload::State::pending || state_->take_back(address, object)) continue;
    stuck.push_back(state == Upload::State::in_doubt ? "perhaps " + address : address);
  }
  return stuck;
}

}  // namespace xmlmap::s3
