#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "tests/image_file/make_file.hpp"
#include "tests/image_file/support.hpp"

namespace stencils::image_file {
namespace {

class File : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path write(const std::string& name, const std::string& content) {
    std::ofstream(folder_ / name, std::ios::binary) << content;
    return folder_ / name;
  }

  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("stencils-image-" + std::to_string(getpid()));
};

std::string read_refusal(const std::filesystem::path& path) {
  return refusal_of([&] { read(path); });
}

std::string write_refusal(const std::string& path, ElementType type, int channels) {
  return refusal_of([&] { check_can_encode(path, type, channels); });
}

TEST_F(File, TellsTheFormatFromTheContent) {
  const auto path = write("misnamed.png", "P5 300 300 99\n" + std::string(90'000, 'A'));
  const Loaded loaded = read(path);
  EXPECT_TRUE(loaded.image == u8_image(300, 300, 1, std::vector<std::uint8_t>(90'000, 'A'), 99));
  EXPECT_TRUE(mentions(notices(loaded), path.string() + ": "));
}

TEST_F(File, ReadsAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  std::ofstream("/dev/fd/" + std::to_string(ends[1])) << "P2 1 1 255 7";
  close(ends[1]);
  EXPECT_EQ(read("/dev/fd/" + std::to_string(ends[0])).image, u8_image(1, 1, 1, {7}));
  close(ends[0]);
}

TEST_F(File, NamesThePathAndTheCause) {
  const auto absent = folder_ / "absent.png";
  EXPECT_EQ(read_refusal(absent), "cannot read " + absent.string() + ": No such file or directory");
  EXPECT_TRUE(mentions(read_refusal(folder_), "Is a directory"));
  EXPECT_TRUE(mentions(read_refusal(write("a", "")), "the file is empty"));
  EXPECT_TRUE(mentions(read_refusal(write("b", "GIF89a")), "it is a GIF; PNG, JPEG, PGM"));
  EXPECT_TRUE(mentions(read_refusal(write("c", "PK\x03\x04")), ".npz"));
  EXPECT_TRUE(mentions(read_refusal(write("d", "a,b\n1")), "starts with 'a,b\\x0a1'"));
}

TEST_F(File, RefusesAHugeFileWithoutReadingIt) {
  const auto sparse = write("huge.pgm", "P5 1 1 255\n");
  std::filesystem::resize_file(sparse, kMaxBytes + 1);
  EXPECT_TRUE(mentions(read_refusal(sparse), "larger than the limit of 4 GiB"));
}

TEST(Output, IsCheckedByItsExtension) {
  using enum ElementType;
  EXPECT_EQ(write_refusal("a.PNG", u16, 4), "accepted");
  EXPECT_EQ(write_refusal("a.npy", i32, 1), "accepted");
  EXPECT_EQ(write_refusal("a.jpg", u8, 3),
            "cannot write a.jpg: the extension must be .png, .pgm, .ppm or .npy");
  EXPECT_TRUE(mentions(write_refusal("a", u8, 1), "the extension must be"));
  EXPECT_TRUE(mentions(write_refusal("a.png", f32, 1), "holds u8 or u16, not f32; use .npy"));
  EXPECT_TRUE(mentions(write_refusal("a.pgm", u8, 3), "holds 1 channel, not 3"));
  EXPECT_TRUE(mentions(write_refusal("a.ppm", u8, 4), "holds 3 channels, not 4"));
  EXPECT_TRUE(mentions(write_refusal("a.npy", u8, 5), "holds 1 to 4 channels, not 5"));
}

TEST(Output, RefusesPixelsThatDoNotFillTheShape) {
  EXPECT_TRUE(mentions(refusal_of([] { encode("a.png", u8_image(2, 2, 1, {1, 2, 3})); }),
                       "3 bytes are not an image of 2x2"));
}

}  // namespace
}  // namespace stencils::image_file
