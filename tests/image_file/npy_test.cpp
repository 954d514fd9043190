#include <limits>

#include "tests/image_file/make_file.hpp"
#include "tests/image_file/support.hpp"

namespace stencils::image_file {
namespace {

std::string array_file(const std::string& descr, const std::string& shape,
                       const std::string& data) {
  return make_npy(npy_dictionary(descr, shape), data);
}

TEST(Npy, ReadsEveryVersion) {
  for (const int version : {1, 2, 3}) {
    const Loaded loaded = decode(make_npy(npy_dictionary("|u1", "(1, 2)"), "AB", version));
    EXPECT_EQ(loaded.image, u8_image(2, 1, 1, {65, 66}));
    EXPECT_EQ(notices(loaded), "");
  }
}

TEST(Npy, ReadsTheHeadersOfOtherWriters) {
  for (const std::string dictionary : {
           R"({"shape":(1,2,),"descr":"<u1","fortran_order":False})",
           "{'descr': '|u1', 'fortran_order': False, 'shape': (1L, 2L), }      ",
           "{ 'descr' : 'u1' , 'fortran_order' : True , 'shape' : ( 1 , 2 , 1 ) }",
       }) {
    EXPECT_EQ(decode(make_npy(dictionary, "AB")).image, u8_image(2, 1, 1, {65, 66})) << dictionary;
  }
}

TEST(Npy, ReadsEitherByteOrder) {
  const Image u16 = image_of<std::uint16_t>(1, 1, 1, {0x0102});
  EXPECT_EQ(decode(array_file("<u2", "(1, 1)", bytes({2, 1}))).image, u16);
  EXPECT_EQ(decode(array_file(">u2", "(1, 1)", bytes({1, 2}))).image, u16);
  const Image f32 = image_of<float>(1, 1, 1, {1.5F});
  EXPECT_EQ(decode(array_file("<f4", "(1, 1)", bytes({0, 0, 0xc0, 0x3f}))).image, f32);
  EXPECT_EQ(decode(array_file(">f4", "(1, 1)", bytes({0x3f, 0xc0, 0, 0}))).image, f32);
  EXPECT_EQ(decode(array_file(">f8", "(1, 1)", bytes({0x3f, 0xf8, 0, 0, 0, 0, 0, 0}))).image, f32);
}

TEST(Npy, ReadsFortranOrder) {
  const std::string data = bytes({1, 7, 3, 9, 5, 11, 2, 8, 4, 10, 6, 12});
  EXPECT_EQ(decode(make_npy(npy_dictionary("|u1", "(2, 3, 2)", true), data)).image,
            u8_image(3, 2, 2, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
}

TEST(Npy, ConvertsFloat64AndSaysWhatOverflowed) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const std::vector<double> values = {0.1, -1e300, kInfinity};
  const std::string data(reinterpret_cast<const char*>(values.data()), 3 * sizeof(double));
  const Loaded loaded = decode(array_file("=f8", "(1, 3)", data));
  EXPECT_EQ(loaded.image, image_of<float>(3, 1, 1, {0.1F, -kInfinity, kInfinity}));
  EXPECT_EQ(notices(loaded), "converted float64 to float32, which made 1 of the values infinite\n");
}

TEST(Npy, WritesWhatNumpyWrites) {
  std::string dictionary = npy_dictionary("<u2", "(1, 2)");
  dictionary.resize(117, ' ');
  EXPECT_EQ(encode("out.npy", image_of<std::uint16_t>(2, 1, 1, {1, 0x0203})),
            make_npy(dictionary, bytes({1, 0, 3, 2})));
}

TEST(Npy, RefusesWithTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {array_file("<i8", "(1, 1)", ""), "holds int64; convert it with astype"},
      {array_file("|b1", "(1, 1)", ""), "holds bool"},
      {array_file("|O", "(1, 1)", ""), "holds Python objects"},
      {array_file("<U3", "(1, 1)", ""), "holds the dtype 'U3'"},
      {make_npy("{'descr': [('a', '<f4')]}", ""), "structured"},
      {array_file("|u1", "()", "A"), "0-dimensional"},
      {array_file("|u1", "(2,)", "AB"), "1-dimensional"},
      {array_file("|u1", "(1, 1, 1, 1)", "A"), "4-dimensional"},
      {array_file("|u1", "(3, 8, 8)", ""), "3x8x8; an image is HxW or HxWxC with 1 to 4 channels"},
      {array_file("|u1", "(0, 3)", ""), "has no pixels"},
      {array_file("|u1", "(-1, 3)", ""), "expected a size"},
      {array_file("|u1", "(4294967296, 4294967296)", ""), "limit of 4 GiB"},
      {array_file("<f8", "(30000, 30000)", "A"), "claims 7200000000 bytes of data, but only 1"},
      {make_npy("{'descr': '|u1', 'shape': (1, 1)}", "A"), "no 'fortran_order'"},
      {make_npy("{'shape': (1,), 'shape': (1,)}", "A"), "'shape' is unknown or repeated"},
      {make_npy(npy_dictionary("|u1", "(1, 1)") + "x", "A"), "expected its end"},
      {make_npy("{}", "", 4), "version 4.0"},
      {"\x93NUMPY" + bytes({2, 0, 255, 255, 255, 255}), "ends inside the .npy header"},
  };
  for (const auto& [file, cause] : cases) EXPECT_TRUE(mentions(refusal(file), cause));
}

}  // namespace
}  // namespace stencils::image_file
