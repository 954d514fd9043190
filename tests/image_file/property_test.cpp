#include <array>
#include <random>

#include "tests/image_file/make_file.hpp"
#include "tests/image_file/properties.hpp"
#include "tests/image_file/support.hpp"

namespace stencils::image_file {
namespace {

constexpr unsigned kSeed = 20;

int between(std::mt19937& random, int low, int high) {
  return std::uniform_int_distribution(low, high)(random);
}

Image random_image(std::mt19937& random, ElementType type, int channels) {
  Image image{type, between(random, 1, 20), between(random, 1, 20), channels, {}};
  image.pixels.resize(image.width * image.height * channels * element_bytes(type));
  for (std::byte& byte : image.pixels) byte = static_cast<std::byte>(random());
  return image;
}

void mutate(std::mt19937& random, std::string& file) {
  // Headers are where a parser decides things, so half of the changes fall on the first bytes.
  const std::size_t at = random() % (random() % 2 == 0 ? file.size() : std::min(file.size(), 80UL));
  switch (random() % 4) {
    case 0:
      file[at] = static_cast<char>(random());
      break;
    case 1:
      file.insert(at, between(random, 1, 12), static_cast<char>(between(random, '0', '9')));
      break;
    case 2:
      file.insert(at, 1, std::string_view(" \r\n#,()'\xff").at(random() % 9));
      break;
    default:
      file.erase(at, between(random, 1, 4));
  }
}

TEST(Property, WhatIsWrittenReadsBackTheSame) {
  std::mt19937 random(kSeed);
  for (int round = 0; round < 200; ++round) {
    const auto type = std::array{ElementType::u8, ElementType::u16, ElementType::f32}.at(round % 3);
    const Image image = random_image(random, type, between(random, 1, 4));
    std::vector<std::string> names = {"a.npy"};
    if (type != ElementType::f32) {
      names.emplace_back("a.png");
      if (image.channels % 2 == 1) names.emplace_back(image.channels == 1 ? "a.pgm" : "a.ppm");
    }
    for (const std::string& name : names) {
      const Loaded loaded = decode(encode(name, image));
      ASSERT_EQ(loaded.image, image) << name;
      ASSERT_EQ(notices(loaded), "") << name;
    }
  }
}

TEST(Property, EveryTruncationIsRefused) {
  for (const std::string& file : sound_files()) {
    ASSERT_EQ(refusal(file), "accepted");
    for (std::size_t size = 0; size < file.size(); ++size) {
      ASSERT_NE(refusal(file.substr(0, size)), "accepted") << size << " of " << file.size();
    }
  }
}

TEST(Property, DamageGivesARefusalOrAWholeImage) {
  std::mt19937 random(kSeed);
  for (const std::string& sound : sound_files()) {
    for (int round = 0; round < 1000; ++round) {
      std::string file = sound;
      for (int changes = between(random, 1, 3); changes > 0; --changes) mutate(random, file);
      ASSERT_EQ(violated_property(file), "") << testing::PrintToString(file);
    }
  }
}

}  // namespace
}  // namespace stencils::image_file
